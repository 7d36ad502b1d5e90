#include "pipelines/pipeline.hpp"

#include "harness/suite.hpp"

namespace bench {

Pipeline::Pipeline(const std::string& description) {
  g_autoptr(GError) error = nullptr;
  pipeline_ = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT))
    throw Unavailable(error->message);
  if (pipeline_ == nullptr) throw std::runtime_error(error->message);
}

Pipeline::~Pipeline() {
  stop();
  gst_object_unref(pipeline_);
}

GstElement* Pipeline::element(const std::string& name) const {
  g_autoptr(GstElement) found = gst_bin_get_by_name(GST_BIN(pipeline_), name.c_str());
  return found;
}

GstPad* Pipeline::free_sink_pad() const {
  g_autoptr(GstPad) found = gst_bin_find_unlinked_pad(GST_BIN(pipeline_), GST_PAD_SINK);
  return found;
}

double Pipeline::stat(const std::string& element, const char* field) const {
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(this->element(element), "stats", &stats, nullptr);
  guint64 value = 0;
  if (!gst_structure_get_uint64(stats, field, &value))
    throw std::runtime_error(std::string("No stat ") + field);
  return static_cast<double>(value);
}

void Pipeline::consume(std::function<void(GstBuffer*)> consumer) {
  consumer_ = std::move(consumer);
  const auto probe = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    auto* const self = static_cast<Pipeline*>(data);
    try {
      self->consumer_(GST_PAD_PROBE_INFO_BUFFER(info));
    } catch (const std::exception& error) {
      self->fail(error.what());
    }
    return GST_PAD_PROBE_OK;
  };
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element("sink"), "sink");
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, probe, this, nullptr);
}

void Pipeline::play() {
  if (gst_element_set_state(pipeline_, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) return;
  check();
  throw std::runtime_error("The pipeline did not start.");
}

void Pipeline::wait_for(GstMessageType type, GstClockTime timeout) {
  if (!pop(type, timeout)) throw std::runtime_error("The pipeline has stalled.");
}

void Pipeline::fail(const char* problem) {
  g_autoptr(GError) error = g_error_new_literal(GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, problem);
  gst_bus_post(GST_ELEMENT_BUS(pipeline_), gst_message_new_error(nullptr, error, nullptr));
}

bool Pipeline::pop(GstMessageType type, GstClockTime timeout) {
  const auto wanted = static_cast<GstMessageType>(type | GST_MESSAGE_ERROR);
  g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_), timeout, wanted);
  if (message == nullptr || GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR) return message != nullptr;
  g_autoptr(GError) error = nullptr;
  g_autofree char* details = nullptr;
  gst_message_parse_error(message, &error, &details);
  const std::string cause = details == nullptr ? "" : details;
  throw std::runtime_error(error->message + (" " + cause.substr(cause.rfind('\n') + 1)));
}

MappedBuffer::MappedBuffer(GstBuffer* buffer) : buffer_(buffer) {
  if (!gst_buffer_map(buffer, &map_, GST_MAP_READ)) throw std::runtime_error("A frame could not be mapped.");
}

}  // namespace bench
