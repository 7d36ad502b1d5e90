// The C face of the plugin's Service.
#include "gst/gpufilters/gpufilters.h"

#include <mutex>

#include "application/service.hpp"

namespace {

using namespace gpufilters;

struct MappedFrame : GstGpuFiltersFrame {
  std::unique_ptr<Loan> loan;
};

/// The one place where exceptions become errors.
template <typename Action>
std::invoke_result_t<Action, const Service&> attempt(GError** error, Action action) noexcept {
  try {
    static const Service& service = Service::find();
    return action(service);
  } catch (const std::exception& failure) {
    g_set_error_literal(error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, failure.what());
    return {};
  }
}

GstGpuFiltersFrame* map(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags, Backend backend, gpointer stream,
                        GError** error) {
  g_return_val_if_fail(GST_IS_BUFFER(buffer) && GST_IS_CAPS(caps) && (flags & GST_MAP_READWRITE) != 0,
                       nullptr);
  return attempt(error, [&](const Service& service) -> GstGpuFiltersFrame* {
    const FrameInfo info = service.frame_in(buffer, caps);
    auto frame = std::make_unique<MappedFrame>();
    frame->device_index = service.device_of(buffer).index;
    frame->loan = service.lend(buffer, {.backend = backend,
                                        .reads = (flags & GST_MAP_READ) != 0,
                                        .writes = (flags & GST_MAP_WRITE) != 0,
                                        .cuda_stream = stream});
    frame->width = info.width;
    frame->height = info.height;
    frame->memory = frame->loan->memory;
    frame->queue = frame->loan->queue;
    frame->context = frame->loan->device.context;
    frame->device = frame->loan->device.device;
    for (const Plane& plane : info.planes) {
      if (plane.stride == 0) break;
      const guint i = frame->n_planes++;
      frame->offset[i] = plane.offset;
      frame->stride[i] = static_cast<gint>(plane.stride);
      if (backend == Backend::Cuda) frame->data[i] = static_cast<std::byte*>(frame->memory) + plane.offset;
    }
    return frame.release();
  });
}

/// What an appsrc keeps from call to call.
struct Source {
  static Source& of(GstElement* appsrc) {
    static std::mutex making;
    constexpr const char* kKey = "gpufilters-source";
    const std::scoped_lock lock(making);
    if (g_object_get_data(G_OBJECT(appsrc), kKey) == nullptr) {
      g_object_set_data_full(G_OBJECT(appsrc), kKey, new Source,
                             [](gpointer kept) { delete static_cast<Source*>(kept); });
    }
    return *static_cast<Source*>(g_object_get_data(G_OBJECT(appsrc), kKey));
  }

  std::mutex mutex;
  std::unique_ptr<Feed> feed;
};

Ref<GstCaps> caps_of(GstElement* appsrc) {
  GstCaps* caps = nullptr;
  if (g_object_class_find_property(G_OBJECT_GET_CLASS(appsrc), "caps") != nullptr)
    g_object_get(appsrc, "caps", &caps, nullptr);
  if (caps == nullptr)
    throw std::runtime_error("The source has no caps. Give an appsrc, and set its caps first.");
  return Ref<GstCaps>(caps);
}

}  // namespace

gboolean gst_gpufilters_keep_on_device(GstElement* element, GError** error) {
  g_return_val_if_fail(GST_IS_ELEMENT(element), FALSE);
  return attempt(error, [element](const Service& service) {
    service.keep_on_device(element);
    return TRUE;
  });
}

GstBuffer* gst_gpufilters_acquire_buffer(GstElement* appsrc, GError** error) {
  g_return_val_if_fail(GST_IS_ELEMENT(appsrc) && appsrc->numsrcpads == 1, nullptr);
  return attempt(error, [appsrc](const Service& service) {
    const Ref<GstCaps> caps = caps_of(appsrc);
    Source& source = Source::of(appsrc);
    const std::scoped_lock lock(source.mutex);
    if (!source.feed || !source.feed->is_current())
      source.feed = service.feed(GST_PAD(appsrc->srcpads->data));
    return source.feed->acquire(caps.get()).release();
  });
}

GstGpuFiltersFrame* gst_gpufilters_map_cuda(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags,
                                            gpointer stream, GError** error) {
  return map(buffer, caps, flags, Backend::Cuda, stream, error);
}

GstGpuFiltersFrame* gst_gpufilters_map_opencl(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags,
                                              GError** error) {
  return map(buffer, caps, flags, Backend::OpenCl, nullptr, error);
}

void gst_gpufilters_unmap(GstGpuFiltersFrame* frame) { delete static_cast<MappedFrame*>(frame); }

struct GstGpuFiltersPreprocessor {
  std::unique_ptr<Preprocessor> own;
  std::mutex mutex{};
};

void gst_gpufilters_tensor_init(GstGpuFiltersTensor* tensor, gint width, gint height) {
  *tensor = {.width = width,
             .height = height,
             .fit = GST_GPUFILTERS_FIT_STRETCH,
             .resize = 0,
             .method = GST_GPUFILTERS_METHOD_BILINEAR,
             .antialias = TRUE,
             .mean = {0, 0, 0},
             .std = {1, 1, 1},
             .fill = {114, 114, 114},
             .channels = GST_GPUFILTERS_RGB,
             .channels_last = FALSE,
             .type = GST_GPUFILTERS_FLOAT32};
}

GstGpuFiltersPreprocessor* gst_gpufilters_preprocessor_new(const GstGpuFiltersTensor* tensor,
                                                           GError** error) {
  g_return_val_if_fail(tensor != nullptr, nullptr);
  return attempt(error, [tensor](const Service& service) {
    return new GstGpuFiltersPreprocessor{
        service.preprocessor({.width = tensor->width,
                              .height = tensor->height,
                              .fit = static_cast<Fit>(tensor->fit),
                              .resize = tensor->resize,
                              .method = static_cast<ScaleMethod>(tensor->method),
                              .antialias = tensor->antialias != FALSE,
                              .mean = std::to_array(tensor->mean),
                              .deviation = std::to_array(tensor->std),
                              .fill = std::to_array(tensor->fill),
                              .channels = static_cast<TensorChannels>(tensor->channels),
                              .is_planar = tensor->channels_last == FALSE,
                              .value_bytes = tensor->type})};
  });
}

void gst_gpufilters_preprocessor_free(GstGpuFiltersPreprocessor* preprocessor) { delete preprocessor; }

gboolean gst_gpufilters_preprocess(GstGpuFiltersPreprocessor* preprocessor, GstGpuFiltersItem* items,
                                   guint n_items, gpointer memory, gsize size, gpointer stream,
                                   GError** error) {
  if (n_items == 0) return TRUE;
  g_return_val_if_fail(preprocessor != nullptr && items != nullptr && memory != nullptr, FALSE);
  return attempt(error, [&](const Service& service) {
    std::vector<Preprocessor::Source> sources;
    for (const GstGpuFiltersItem& item : std::span(items, n_items)) {
      if (sources.empty() || sources.back().buffer != item.buffer)
        sources.push_back({item.buffer, service.frame_in(item.buffer, item.caps), std::vector<Rectangle>()});
      const Rectangle box{item.box.x, item.box.y, item.box.w, item.box.h};
      sources.back().boxes->push_back(box == Rectangle{} ? Rectangle{0, 0, kMaxFrameSide, kMaxFrameSide}
                                                         : box);
    }
    const std::scoped_lock lock(preprocessor->mutex);
    preprocessor->own->run_into(sources, memory, size, stream);
    for (const Affine& way : preprocessor->own->ways_back()) {
      std::tie(items->left, items->top, items->scale_x, items->scale_y) =
          std::tuple(way.origin.x, way.origin.y, way.per_x.x, way.per_y.y);
      ++items;
    }
    return TRUE;
  });
}
