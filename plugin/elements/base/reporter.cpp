#include "elements/base/reporter.hpp"

#include <cstdio>

#include "device/device_info.hpp"
#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"
#include "os/process.hpp"

GST_DEBUG_CATEGORY(gpufilters_debug);
#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {

using namespace std::chrono_literals;

void Reporter::end_run() {
  // An application may free what its handlers use once the element has stopped, hence the long patience.
  if (!os::is_forked_from_driver_user()) {
    strand_.set_hurried(false);
    if (!strand_.settle(5s)) strand_.cancel();
  }
  g_weak_ref_set(&element_, nullptr);
  running_ = false;
}

void Reporter::post(Report report) {
  auto deliver = [self = shared_from_this(), report = std::move(report)] {
    const Ref<GstElement> element(static_cast<GstElement*>(g_weak_ref_get(&self->element_)));
    if (!element) return;
    // A message passes through each bin, and its handler may lead the application to release them.
    std::vector<Ref<GstObject>> bins;
    for (GstObject* child = GST_OBJECT(element.get()); child != nullptr; child = bins.back().get())
      bins.emplace_back(gst_object_get_parent(child));
    report(element.get());
  };
  if (running_ && !os::is_forked_from_driver_user()) return strand_.post(std::move(deliver));
  deliver();
}

void Reporter::notify(std::vector<GParamSpec*> properties) {
  if (properties.empty()) return;
  post([properties = std::move(properties)](GstElement* element) {
    for (GParamSpec* property : properties) g_object_notify_by_pspec(G_OBJECT(element), property);
  });
}

void Reporter::warn(std::string text) {
  post([text = std::move(text)](GstElement* element) { post_warning(element, text); });
}

void Reporter::fail(const std::exception& error) noexcept {
  const bool is_of_frame = dynamic_cast<const StreamError*>(&error) != nullptr;
  Failure none = Failure::None;
  const bool is_news = is_of_frame ? failure_.compare_exchange_strong(none, Failure::OfFrame)
                                   : failure_.exchange(Failure::Lasting) != Failure::Lasting;
  if (!is_news) return;
  std::string text = error.what();
  const bool is_of_setting = dynamic_cast<const SettingError*>(&error) != nullptr;
  const bool is_of_device = dynamic_cast<const DeviceError*>(&error) != nullptr;
  // OpenCV and others drop the bus's messages, and nothing else would lead their users to the fork.
  if (is_of_device && os::is_forked_from_driver_user())
    std::fprintf(stderr, "gpufilters: %s\n", text.c_str());
  if (!is_of_frame && !is_of_setting && !is_of_device) {
    text = "The filter failed: " + text + ". Check that the system has memory and threads to spare.";
  }
  post([is_of_frame, is_of_setting, text](GstElement* element) {
    if (is_of_frame) {
      GST_ELEMENT_ERROR(element, STREAM, FORMAT, ("%s", text.c_str()), (nullptr));
    } else if (is_of_setting) {
      GST_ELEMENT_ERROR(element, RESOURCE, SETTINGS, ("%s", text.c_str()), (nullptr));
    } else {
      GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("%s", text.c_str()), (nullptr));
    }
  });
}

void Reporter::note_good_frame() {
  Failure of_frame = Failure::OfFrame;
  failure_.compare_exchange_strong(of_frame, Failure::None);
}

void Reporter::end_flush() {
  strand_.set_hurried(false);
  failure_ = Failure::None;
}

bool Reporter::settle() { return os::is_forked_from_driver_user() || strand_.settle(1s); }

void Reporter::throttle() {
  constexpr std::size_t kMostWaiting = 256;
  strand_.throttle(kMostWaiting, 100ms);
}

void post_warning(GstElement* element, const std::string& text) {
  GST_ELEMENT_WARNING(element, RESOURCE, SETTINGS, ("%s", text.c_str()), (nullptr));
}

}  // namespace gpufilters
