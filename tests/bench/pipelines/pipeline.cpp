#include "pipelines/pipeline.hpp"

#include "harness/suite.hpp"

namespace bench {
namespace {

GstPadProbeReturn call_probe(GstPad* pad, GstPadProbeInfo* info, gpointer probe) {
  GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info);
  try {
    (*static_cast<Pipeline::Probe*>(probe))(buffer);
  } catch (const std::exception& error) {
    GST_ELEMENT_ERROR(GST_PAD_PARENT(pad), STREAM, FAILED, ("%s", error.what()), (nullptr));
  }
  info->data = buffer;
  return GST_PAD_PROBE_OK;
}

}  // namespace

Pipeline::Pipeline(const std::string& description) {
  g_autoptr(GError) error = nullptr;
  pipeline_ = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (g_error_matches(error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT))
    throw Unavailable(error->message);
  if (pipeline_ == nullptr) throw std::runtime_error(error->message);
}

Pipeline::~Pipeline() {
  gst_element_set_state(pipeline_, GST_STATE_NULL);
  gst_object_unref(pipeline_);
}

GstElement* Pipeline::element(const std::string& name) const {
  g_autoptr(GstElement) found = gst_bin_get_by_name(GST_BIN(pipeline_), name.c_str());
  return found;
}

void Pipeline::probe(const std::string& element, const char* pad, Probe probe) {
  g_autoptr(GstPad) found = gst_element_get_static_pad(this->element(element), pad);
  gst_pad_add_probe(found, GST_PAD_PROBE_TYPE_BUFFER, call_probe, &probes_.emplace_back(std::move(probe)),
                    nullptr);
}

void Pipeline::play() {
  if (gst_element_set_state(pipeline_, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE)
    wait_for(GST_MESSAGE_ERROR);
}

void Pipeline::wait_for(GstMessageType type) {
  const auto wanted = static_cast<GstMessageType>(type | GST_MESSAGE_ERROR);
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_), 120 * GST_SECOND, wanted);
  if (message == nullptr) throw std::runtime_error("The pipeline has stalled.");
  if (GST_MESSAGE_TYPE(message) != GST_MESSAGE_ERROR) return;
  g_autoptr(GError) error = nullptr;
  g_autofree char* details = nullptr;
  gst_message_parse_error(message, &error, &details);
  const std::string_view cause = details == nullptr ? "" : details;
  throw std::runtime_error(std::string(error->message) + " " +
                           std::string(cause.substr(cause.rfind('\n') + 1)));
}

double Pipeline::stat(const std::string& element, const char* field) const {
  g_autoptr(GstStructure) stats = nullptr;
  g_object_get(this->element(element), "stats", &stats, nullptr);
  guint64 value = 0;
  if (!gst_structure_get_uint64(stats, field, &value))
    throw std::runtime_error(std::string("No stat ") + field);
  return static_cast<double>(value);
}

}  // namespace bench
