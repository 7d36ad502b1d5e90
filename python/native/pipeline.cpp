#include "pipeline.hpp"

#include <gst/base/gstbasetransform.h>

#include <cmath>

#include "device/driver_guard.hpp"
#include "memory/consumer.hpp"
#include "stock_elements.hpp"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

namespace gpufilters::python {
namespace {

Ref<GstElement> parse(const std::string& description) {
  g_autoptr(GError) error = nullptr;
  GstElement* made = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (made != nullptr) return Ref<GstElement>(GST_ELEMENT(gst_object_ref_sink(made)));
  throw std::runtime_error("The description is not one that gst-launch-1.0 could run: " +
                           std::string(error != nullptr ? error->message : "it is empty") +
                           ". Check its names with gst-inspect-1.0, and leave out the sink.");
}

std::optional<double> seconds_of(GstSample* sample) {
  const GstSegment* segment = gst_sample_get_segment(sample);
  if (segment->format != GST_FORMAT_TIME) return std::nullopt;
  const GstClockTime time =
      gst_segment_to_stream_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(gst_sample_get_buffer(sample)));
  return GST_CLOCK_TIME_IS_VALID(time) ? std::optional(static_cast<double>(time) / GST_SECOND) : std::nullopt;
}

/// The sink would answer only once its frames are pulled.
GstPadProbeReturn answer_drain(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
  return GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) == GST_QUERY_DRAIN ? GST_PAD_PROBE_HANDLED
                                                                           : GST_PAD_PROBE_OK;
}

G_DEFINE_QUARK(gpufilters_arrival_number, arrival_number)

/// An appsink does not say how many frames it drops, but gaps in these numbers do.
void number_arrivals(GstPad* sink) {
  const auto number = [](GstPad*, GstPadProbeInfo* info, gpointer count) {
    gst_mini_object_set_qdata(GST_MINI_OBJECT(info->data), arrival_number_quark(),
                              GUINT_TO_POINTER((*static_cast<std::uint32_t*>(count))++), nullptr);
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(sink, GST_PAD_PROBE_TYPE_BUFFER, number, g_new0(std::uint32_t, 1), g_free);
}

}  // namespace

/// The package's own plugin takes the place of an installed one, unless the process has loaded that already.
const Service& start_gstreamer() {
  static const Service& service = []() -> const Service& {
    g_autoptr(GError) error = nullptr;
    if (!gst_init_check(nullptr, nullptr, &error))
      throw std::runtime_error(std::string("GStreamer did not start: ") + error->message);
    Ref<GstPlugin> installed(gst_registry_find_plugin(gst_registry_get(), "gpufilters"));
    if (installed && gst_plugin_is_loaded(installed.get())) return Service::find();
    if (installed) gst_registry_remove_plugin(gst_registry_get(), installed.get());
    GST_PLUGIN_STATIC_REGISTER(gpufilters);
    return Service::find();
  }();
  return service;
}

Pipeline::Pipeline(const std::string& description)
    : service_(start_gstreamer()), bin_(parse(description)), news_(News::of(bin_.get())) {
  tend_stock_elements(bin());
  sink_.reset(GST_APP_SINK(gst_bin_get_by_name(bin(), "gpufilters-sink")));
  if (sink_) {
    service_.keep_on_device(GST_ELEMENT(sink_.get()));
    gst_pad_add_probe(
        GST_BASE_SINK_PAD(sink_.get()),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
        answer_drain, nullptr, nullptr);
    number_arrivals(GST_BASE_SINK_PAD(sink_.get()));
  }
  // The stand-in has only shown where the description begins. It would negotiate each new size once more.
  const Ref<GstElement> stand_in(gst_bin_get_by_name(bin(), "gpufilters-source"));
  if (!stand_in) return;
  Ref<GstPad> first(gst_pad_get_peer(GST_BASE_TRANSFORM_SRC_PAD(stand_in.get())));
  if (!first) throw std::runtime_error("The description does not begin with an element that takes frames.");
  gst_bin_remove(bin(), stand_in.get());
  feeders_.emplace_back(service_, std::move(first));
}

Pipeline::~Pipeline() { stop(); }

void Pipeline::start() {
  news_->forget();
  if (gst_element_set_state(bin_.get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
    news_->throw_error();
    throw std::runtime_error("The pipeline did not start. Run it with gst-launch-1.0 to see why.");
  }
  const std::scoped_lock lock(feeding_);
  for (Feeder& feeder : feeders_) feeder.set_active(true);
}

void Pipeline::stop() {
  if (os::is_forked_from_driver_user()) {
    static_cast<void>(share(bin_.get()).release());  // Its threads are the parent's.
    return;
  }
  gst_element_set_state(bin_.get(), GST_STATE_NULL);
  const std::scoped_lock lock(feeding_);
  for (Feeder& feeder : feeders_) feeder.set_active(false);
}

void Pipeline::set_caps(const std::string& caps) {
  gst_app_sink_set_caps(sink_.get(), Ref<GstCaps>(gst_caps_from_string(caps.c_str())).get());
  gst_pad_push_event(GST_BASE_SINK_PAD(sink_.get()), gst_event_new_reconfigure());
}

std::pair<std::uint64_t, std::uint64_t> Pipeline::uploads_and_downloads() const {
  std::pair<std::uint64_t, std::uint64_t> sums;
  const auto add = [](const GValue* item, gpointer data) {
    GstElement* element = GST_ELEMENT(g_value_get_object(item));
    if (!is_our_element(element)) return;
    g_autoptr(GstStructure) stats = nullptr;
    g_object_get(element, "stats", &stats, nullptr);
    auto& [uploads, downloads] = *static_cast<decltype(sums)*>(data);
    uploads += g_value_get_uint64(gst_structure_get_value(stats, "uploads"));
    downloads += g_value_get_uint64(gst_structure_get_value(stats, "downloads"));
  };
  g_autoptr(GstIterator) elements = gst_bin_iterate_recurse(GST_BIN(bin_.get()));
  gst_iterator_foreach(elements, add, &sums);
  return sums;
}

std::optional<double> Pipeline::duration() {
  gint64 time = -1;
  gst_element_query_duration(bin_.get(), GST_FORMAT_TIME, &time);
  return time >= 0 ? std::optional(static_cast<double>(time) / GST_SECOND) : std::nullopt;
}

bool Pipeline::seek(double seconds) {
  news_->throw_error();
  return gst_element_seek_simple(bin_.get(), GST_FORMAT_TIME,
                                 static_cast<GstSeekFlags>(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE),
                                 std::llround(std::clamp(seconds, 0.0, 1e9) * GST_SECOND)) != FALSE;
}

void Pipeline::send_end() {
  refuse_after_fork();
  if (feeders_.empty()) gst_element_send_event(bin_.get(), gst_event_new_eos());
  for (const Feeder& feeder : feeders_) feeder.end();
}

bool Pipeline::has_other_sinks() const {
  int sinks = 0;
  g_autoptr(GstIterator) all = gst_bin_iterate_sinks(bin());
  gst_iterator_foreach(
      all, [](const GValue*, gpointer count) { ++*static_cast<int*>(count); }, &sinks);
  return sinks > 1;
}

std::shared_ptr<Picture> Pipeline::pull(std::chrono::nanoseconds patience) {
  refuse_after_fork();
  g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(sink_.get(), patience.count());
  if (sample == nullptr) {
    news_->throw_error();
    return nullptr;
  }
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  const std::uint32_t number =
      GPOINTER_TO_UINT(gst_mini_object_get_qdata(GST_MINI_OBJECT(buffer), arrival_number_quark()));
  dropped_ += number - std::exchange(next_number_, number + 1);
  if (gst_buffer_get_size(buffer) == 0) return nullptr;  // A gap.
  GstCaps* caps = gst_sample_get_caps(sample);
  if (caps != pulled_caps_.get()) {
    pulled_ = service_.frame_in(buffer, caps);
    pulled_caps_ = share(caps);
  }
  return std::make_shared<Picture>(
      Picture{service_, share(buffer), share(caps), pulled_, seconds_of(sample)});
}

void Pipeline::set_inputs(std::size_t count) {
  const std::scoped_lock lock(feeding_);
  const Ref<GstElement> first(gst_pad_get_parent_element(feeders_.front().sink()));
  for (; feeders_.size() > std::max<std::size_t>(count, 1); feeders_.pop_back())
    gst_element_release_request_pad(first.get(), feeders_.back().sink());
  while (feeders_.size() < count) {
    const std::string name = "sink_" + std::to_string(feeders_.size());
    Ref<GstPad> pad(gst_element_request_pad_simple(first.get(), name.c_str()));
    if (!pad) throw std::invalid_argument("The chain's first element has no free pad " + name + ".");
    feeders_.emplace_back(service_, std::move(pad));
  }
}

std::optional<std::uintptr_t> Pipeline::cuda_stream(int device) {
  const std::scoped_lock lock(feeding_);
  return feeders_.front().cuda_stream(device);
}

void Pipeline::take_array(std::size_t input, const Array& array, const Format& format, const Ticket& ticket) {
  const std::scoped_lock lock(feeding_);
  feeders_.at(input).take(array, format, ticket);
}

void Pipeline::take_picture(std::size_t input, const Picture* picture, const Ticket& ticket) {
  const std::scoped_lock lock(feeding_);
  picture != nullptr ? feeders_.at(input).take(*picture, ticket) : feeders_.at(input).take_gap(ticket);
}

void Pipeline::push() {
  const std::scoped_lock lock(feeding_);
  for (Feeder& feeder : feeders_) {
    const GstFlowReturn flow = feeder.push();
    if (flow == GST_FLOW_OK) continue;
    news_->throw_error();
    if (flow != GST_FLOW_NOT_NEGOTIATED)
      throw std::runtime_error(std::string("The chain took no more frames: ") + gst_flow_get_name(flow) +
                               ".");
    throw std::runtime_error("The chain's elements and caps cannot take a " + feeder.last_fed() +
                             " frame to its output. Change the caps or the array, or add gpuscale.");
  }
}

void Pipeline::drain() {
  const std::scoped_lock lock(feeding_);
  feeders_.front().drain();
}

}  // namespace gpufilters::python
