#include "pipeline.hpp"

#include <gst/base/gstbasetransform.h>

#include <cstring>
#include <utility>

#include "arrays.hpp"
#include "device/driver_guard.hpp"
#include "elements/base/regions.hpp"
#include "memory/consumer.hpp"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

namespace gpufilters::python {
namespace {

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

Ref<GstElement> parse(const std::string& description) {
  g_autoptr(GError) error = nullptr;
  GstElement* made = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (made != nullptr) return Ref<GstElement>(GST_ELEMENT(gst_object_ref_sink(made)));
  throw std::runtime_error("The description is not one that gst-launch-1.0 could run: " +
                           std::string(error != nullptr ? error->message : "it is empty") +
                           ". Check its names with gst-inspect-1.0, and leave out the sink.");
}

std::string text_of(GstMessage* message) {
  g_autoptr(GError) error = nullptr;
  g_autofree gchar* debug = nullptr;
  (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(
      message, &error, &debug);
  std::string text = std::string(GST_MESSAGE_SRC_NAME(message)) + ": " + error->message;
  // After the place in the source, stock elements name the file or the cause.
  const char* detail = debug != nullptr ? std::strchr(debug, '\n') : nullptr;
  return detail != nullptr && std::strstr(error->message, detail + 1) == nullptr
             ? text + " (" + (detail + 1) + ")"
             : text;
}

Ref<GstCaps> caps_for(const Format& format, std::int64_t width, std::int64_t height) {
  return Ref<GstCaps>(gst_caps_new_simple(
      media_type_of(format), "format", G_TYPE_STRING, std::string(format.name).c_str(), "width", G_TYPE_INT,
      static_cast<int>(width), "height", G_TYPE_INT, static_cast<int>(height), "framerate", GST_TYPE_FRACTION,
      0, 1, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr));
}

std::optional<double> seconds_of(GstSample* sample) {
  const GstSegment* segment = gst_sample_get_segment(sample);
  if (segment->format != GST_FORMAT_TIME) return std::nullopt;
  const GstClockTime time =
      gst_segment_to_stream_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(gst_sample_get_buffer(sample)));
  return GST_CLOCK_TIME_IS_VALID(time) ? std::optional(static_cast<double>(time) / GST_SECOND) : std::nullopt;
}

}  // namespace

Pipeline::Pipeline(const std::string& description, bool is_fed)
    : service_(start_gstreamer()),
      bin_(parse((is_fed ? "capsfilter name=gpufilters-source ! " : "") + description +
                 " ! appsink name=gpufilters-sink sync=false max-buffers=2 "
                 "enable-last-sample=false wait-on-eos=false" +
                 (is_fed ? " async=false" : ""))) {
  const auto named = [this](const char* name) { return gst_bin_get_by_name(GST_BIN(bin_.get()), name); };
  sink_.reset(GST_APP_SINK(named("gpufilters-sink")));
  service_.keep_on_device(GST_ELEMENT(sink_.get()));
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(bin_.get()), on_message, new std::shared_ptr(news_),
                           [](gpointer kept) { delete static_cast<std::shared_ptr<News>*>(kept); });
  if (!is_fed) return;
  // With a pad of its own, a frame goes through on the caller's thread.
  source_.reset(GST_PAD(gst_object_ref_sink(gst_pad_new("source", GST_PAD_SRC))));
  // The stand-in has only shown where the description begins. It would negotiate each new size once more.
  const Ref<GstElement> stand_in(named("gpufilters-source"));
  const Ref<GstPad> first(gst_pad_get_peer(GST_BASE_TRANSFORM_SRC_PAD(stand_in.get())));
  if (!first) throw std::runtime_error("The description does not begin with an element that takes frames.");
  gst_bin_remove(GST_BIN(bin_.get()), stand_in.get());
  gst_pad_link_full(source_.get(), first.get(), GST_PAD_LINK_CHECK_NOTHING);
}

Pipeline::~Pipeline() { stop(); }

GstBusSyncReply Pipeline::on_message(GstBus* /*bus*/, GstMessage* message, gpointer news) {
  constexpr std::size_t kMostWarnings = 16;
  const GstMessageType type = GST_MESSAGE_TYPE(message);
  News& posted = **static_cast<std::shared_ptr<News>*>(news);
  const std::scoped_lock lock(posted.mutex);
  if (type == GST_MESSAGE_ERROR && posted.error.empty()) posted.error = text_of(message);
  if (type == GST_MESSAGE_WARNING && posted.warnings.size() < kMostWarnings)
    posted.warnings.push_back(text_of(message));
  if (type == GST_MESSAGE_NEED_CONTEXT) return GST_BUS_PASS;
  gst_message_unref(message);
  return GST_BUS_DROP;
}

void Pipeline::throw_posted_error() const {
  const std::scoped_lock lock(news_->mutex);
  if (!news_->error.empty()) throw std::runtime_error(news_->error);
}

std::vector<std::string> Pipeline::take_warnings() {
  const std::scoped_lock lock(news_->mutex);
  return std::exchange(news_->warnings, {});
}

void Pipeline::start() {
  {
    const std::scoped_lock lock(news_->mutex);
    news_->error.clear();
  }
  if (gst_element_set_state(bin_.get(), GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE) {
    throw_posted_error();
    throw std::runtime_error("The pipeline did not start. Run it with gst-launch-1.0 to see why.");
  }
  if (source_) gst_pad_set_active(source_.get(), TRUE);
}

void Pipeline::stop() {
  if (os::is_forked_from_driver_user()) {
    static_cast<void>(share(bin_.get()).release());  // Its threads are the parent's.
    return;
  }
  gst_element_set_state(bin_.get(), GST_STATE_NULL);
  const std::scoped_lock lock(feeding_);
  if (source_) gst_pad_set_active(source_.get(), FALSE);
  taken_.reset();
  feed_.reset();
}

void Pipeline::set_formats(const std::string& formats) {
  const Ref<GstCaps> caps(gst_caps_from_string(("video/x-raw,format=(string)" + formats).c_str()));
  gst_app_sink_set_caps(sink_.get(), caps.get());
  gst_pad_push_event(GST_BASE_SINK_PAD(sink_.get()), gst_event_new_reconfigure());
}

void Pipeline::set(const std::string& element, const Settings& settings) {
  set_properties(GST_BIN(bin_.get()), element, settings);
}

Reading Pipeline::get(const std::string& element, const std::string& property) {
  return get_property(GST_BIN(bin_.get()), element, property);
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

std::shared_ptr<Picture> Pipeline::pull(std::chrono::nanoseconds patience) {
  refuse_after_fork();
  g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(sink_.get(), patience.count());
  if (sample == nullptr) {
    throw_posted_error();
    return nullptr;
  }
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  if (gst_buffer_get_size(buffer) == 0) return nullptr;  // A gap.
  if (GstCaps* caps = gst_sample_get_caps(sample); caps != pulled_caps_.get()) {
    pulled_ = service_.frame_in(buffer, caps);
    pulled_caps_ = share(caps);
  }
  return std::make_shared<Picture>(Picture{service_, share(buffer), pulled_, seconds_of(sample)});
}

Feed& Pipeline::feed() {
  refuse_after_fork();
  if (!feed_) feed_ = service_.feed(source_.get());
  return *feed_;
}

std::optional<std::uintptr_t> Pipeline::cuda_stream(int device) {
  const std::scoped_lock lock(feeding_);
  if (const DeviceInfo& own = feed().device(); own.backend != Backend::Cuda || own.index != device)
    return std::nullopt;
  return reinterpret_cast<std::uintptr_t>(feed().cuda_stream());
}

void Pipeline::take(const Array& array, const Format& format) {
  const std::size_t rows = format.planes() > 1 ? 1 : 0;
  const std::int64_t height = array.shape.at(rows);
  const std::int64_t width = array.shape.at(rows + 1);
  const std::scoped_lock lock(feeding_);
  if (std::exchange(fed_, {&format, width, height}) != fed_) fed_caps_ = caps_for(format, width, height);
  taken_ = (feed().*(array.is_on_device ? &Feed::copy_from_device : &Feed::copy_from_host))(
      fed_caps_.get(), array.first, steps_in(array, format));
}

void Pipeline::push() {
  const std::scoped_lock lock(feeding_);
  if (!taken_) throw std::runtime_error("The chain was closed.");
  if (const Ref<GstCaps> sent(gst_pad_get_current_caps(source_.get())); sent != fed_caps_) {
    if (!sent) gst_pad_push_event(source_.get(), gst_event_new_stream_start("gpufilters"));
    gst_pad_push_event(source_.get(), gst_event_new_caps(fed_caps_.get()));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    if (!sent) gst_pad_push_event(source_.get(), gst_event_new_segment(&segment));
  }
  GST_BUFFER_FLAG_SET(taken_.get(), kStandsAloneFlag);
  const GstFlowReturn flow = gst_pad_push(source_.get(), taken_.release());
  feed_->await_copy();
  if (flow == GST_FLOW_OK) return;
  throw_posted_error();
  if (flow != GST_FLOW_NOT_NEGOTIATED)
    throw std::runtime_error(std::string("The chain took no more frames: ") + gst_flow_get_name(flow) + ".");
  const auto& [format, width, height] = fed_;
  throw std::runtime_error("The chain's elements and caps cannot take a " + size_text(width, height) + " " +
                           std::string(format->name) +
                           " frame to its output. Change the caps or the array, or add gpuscale.");
}

}  // namespace gpufilters::python
