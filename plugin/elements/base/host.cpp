#include "elements/base/host.hpp"

#include "device/commons.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {

Host::Host(const Setup& setup)
    : element_(setup.opening.element),
      settings_(setup.settings),
      reporter_(setup.reporter),
      gateway_(setup.opening,
               [reporter = reporter_](const std::exception& error) {
                 reporter->fail(error);
                 reporter->settle();
               }),
      flight_(std::make_shared<Flight>(
          engine().device().commons().watcher, kFramesInFlight,
          [reporter = reporter_](const std::exception& error) { reporter->fail(error); })) {
  const DeviceInfo& taken = engine().device().info();
  GST_INFO_OBJECT(element_, "using %s device %d: %s", name_of(taken.backend), taken.index,
                  taken.name.c_str());
}

void Host::close() {
  flight().drain();
  engine().quiesce();
  engine().expect_new_sizes(false);
}

void Host::set_latency(GstClockTime latency) {
  if (latency_.exchange(latency) == latency) return;
  reporter().post([](GstElement* element) {
    gst_element_post_message(element, gst_message_new_latency(GST_OBJECT(element)));
  });
}

void Host::add_latency(GstQuery* query) const {
  gboolean is_live = FALSE;
  GstClockTime least = 0, most = 0;
  gst_query_parse_latency(query, &is_live, &least, &most);
  const GstClockTime own = latency_;
  gst_query_set_latency(query, is_live, least + own, GST_CLOCK_TIME_IS_VALID(most) ? most + own : most);
}

void Host::count_frame() {
  ++frames_;
  reporter().note_good_frame();
  if (!engine().pinned_memory_ran_out() || std::exchange(warned_of_pinning_, true)) return;
  reporter().warn(
      "Pinned memory ran out, so frames go through ordinary memory, which is slower. Use fewer streams or "
      "shorter queues.");
  reporter().settle();
}

}  // namespace gpufilters
