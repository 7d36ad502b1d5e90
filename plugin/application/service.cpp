#include "application/service.hpp"

#include <optional>

#include "application/feed.hpp"
#include "application/lending.hpp"
#include "application/preprocessor.hpp"
#include "device/registry.hpp"
#include "memory/allocator.hpp"
#include "memory/consumer.hpp"
#include "memory/gstcuda.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {
namespace {

/// False if the object had the mark already.
bool mark_once(gpointer object) {
  return g_object_replace_data(G_OBJECT(object), "gpufilters-keeps-on-device", nullptr, object, nullptr,
                               nullptr);
}

GstPadProbeReturn answer_as_application(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
  GstQuery* query = GST_PAD_PROBE_INFO_QUERY(info);
  if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION) return GST_PAD_PROBE_OK;
  Consumer{.is_ours = true, .is_application = true}.tell(query);
  return GST_PAD_PROBE_HANDLED;
}

GstPadProbeReturn hand_over_buffer(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer /*data*/) {
  if (GstBuffer* buffer = GST_PAD_PROBE_INFO_BUFFER(info); storage_of(buffer) != nullptr)
    info->data = hand_over(buffer);
  return GST_PAD_PROBE_OK;
}

/// NVIDIA's elements have this property, where -1 means any device.
std::optional<int> cuda_device_of(GstElement* element) {
  constexpr const char* kProperty = "cuda-device-id";
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(element), kProperty) == nullptr) return std::nullopt;
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(element), kProperty, g_value_init(&value, G_TYPE_INT));
  return g_value_get_int(&value);
}

/// Left alone, such an element would make a context of its own, which the CUDA runtime's users are not in.
void give_primary_context(GstBus* /*bus*/, GstMessage* message, gpointer /*data*/) {
  const gchar* type = nullptr;
  if (!gst_message_parse_context_type(message, &type) || !g_str_equal(type, kCudaContextType)) return;
  GstElement* asker = GST_ELEMENT(GST_MESSAGE_SRC(message));
  if (is_our_element(asker) || Ref<GstContext>(gst_element_get_context(asker, type))) return;
  try {
    const DeviceInfo chosen =
        choose_device({.backend = Backend::Cuda, .index = cuda_device_of(asker).value_or(-1)});
    if (const Ref<GstObject> context = wrap_cuda_context(open_device(chosen)))
      gst_element_set_context(asker, Ref<GstContext>(gstcuda()->context_for(context.get())).get());
  } catch (const DeviceError&) {
    return;  // The element tries for itself, and says what is wrong.
  }
}

Ref<GstBus> bus_above(GstElement* element) {
  Ref<GstObject> top = share(GST_OBJECT(element));
  while (GstObject* parent = gst_object_get_parent(top.get())) top.reset(parent);
  return Ref<GstBus>(gst_element_get_bus(GST_ELEMENT(top.get())));
}

class PluginService final : public Service {
 public:
  void keep_on_device(GstElement* element) const override {
    const Ref<GstBus> bus = bus_above(element);
    if (!bus) throw StreamError("The element is in no pipeline. Add it to one first.");
    if (mark_once(bus.get())) {
      gst_bus_enable_sync_message_emission(bus.get());
      g_signal_connect(bus.get(), "sync-message::need-context", G_CALLBACK(give_primary_context), nullptr);
    }
    const Ref<GstPad> sink(gst_element_get_static_pad(element, "sink"));
    if (!sink || !mark_once(sink.get())) return;
    gst_pad_add_probe(
        sink.get(),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
        answer_as_application, nullptr, nullptr);
    gst_pad_add_probe(sink.get(), GST_PAD_PROBE_TYPE_BUFFER, hand_over_buffer, nullptr, nullptr);
    gst_pad_push_event(sink.get(), gst_event_new_reconfigure());
  }

  [[nodiscard]] std::unique_ptr<Feed> feed(GstPad* source) const override { return make_feed(source); }

  [[nodiscard]] std::unique_ptr<Preprocessor> preprocessor(const TensorSettings& settings) const override {
    return make_preprocessor(settings);
  }

  [[nodiscard]] FrameInfo frame_in(GstBuffer* buffer, GstCaps* caps) const override {
    const VideoFormat format = VideoFormat::of(caps);
    return format.as_flagged(format.frame_in(buffer), buffer);
  }

  [[nodiscard]] const DeviceInfo& device_of(GstBuffer* buffer) const override {
    return require_storage(buffer).device().info();
  }

  [[nodiscard]] std::unique_ptr<Loan> lend(GstBuffer* buffer, const LoanTerms& terms) const override {
    return make_loan(buffer, terms);
  }

  [[nodiscard]] const std::byte* bytes_of(GstBuffer* buffer) const override {
    return require_storage(buffer).read_on_host();
  }
};

}  // namespace

void offer_service(GstPlugin* plugin) {
  static Service* const service = new PluginService;  // Frames may be given back while the process exits.
  g_object_set_data(G_OBJECT(plugin), Service::kKey, service);
}

}  // namespace gpufilters
