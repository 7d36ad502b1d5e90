// Frames in GStreamer's GLMemory: directly between CUDA and GL on one GPU, and otherwise through the host.
#include <cstring>

#include "memory/allocator.hpp"
#include "memory/gl/shared_context.hpp"
#include "memory/gl/textures.hpp"
#include "memory/kind.hpp"
#include "memory/stripes.hpp"

namespace gpufilters {
namespace {

using cuda::GlBridge;

GstGLSyncMeta* sync_meta_of(GstBuffer* buffer) {
  return reinterpret_cast<GstGLSyncMeta*>(
      gst_buffer_get_meta(buffer, gstgl().gst_gl_sync_meta_api_get_type()));
}

/// Has the context wait for whoever last used the frame, in whichever context.
void await_last_user(GstBuffer* buffer, GstGLContext* context) {
  if (GstGLSyncMeta* sync = sync_meta_of(buffer)) gstgl().gst_gl_sync_meta_wait(sync, context);
}

void set_sync_point(GstBuffer* buffer, GstGLContext* context) {
  GstGLSyncMeta* sync = sync_meta_of(buffer);
  if (sync == nullptr) {
    sync = gstgl().gst_buffer_add_gl_sync_meta(context, buffer);
    sync->parent.flags = GST_META_FLAG_POOLED;
  }
  gstgl().gst_gl_sync_meta_set_sync_point(sync, context);
}

/// Writes the textures' side on the host. `frame` is the layout of both.
void write_planes(GstBuffer* buffer, const FrameInfo& frame, const std::byte* source) {
  for (int plane = 0; plane < frame.format->planes(); ++plane) {
    GstMemory* memory = gst_buffer_peek_memory(buffer, plane);
    GstMapInfo map;
    if (!gst_memory_map(memory, &map, GST_MAP_WRITE))
      throw DeviceError("A frame in GLMemory could not be mapped. Use smaller frames, or free memory.");
    const auto [offset, stride] = frame.planes[plane];
    const std::size_t size = std::min(map.size, stride * frame.plane_size(plane).rows);
    run_in_stripes(size, [&, from = source + offset](int stripe, int stripes) {
      const std::size_t begin = size * stripe / stripes;
      std::memcpy(map.data + begin, from + begin, size * (stripe + 1) / stripes - begin);
    });
    gst_memory_unmap(memory, &map);
  }
}

/// Kernels cannot address a texture, so they use a frame of the pad's allocator in its place.
class GlGate final : public Gate {
 public:
  GlGate(std::shared_ptr<SharedGlContext> context, GstAllocator* allocator)
      : context_(std::move(context)), allocator_(allocator), engine_(engine_of(allocator)) {}

  bool answer(GstQuery* query) const override { return context_->answer(query); }

  bool is_direct() override {
    try {
      return engine_->device().info().backend == Backend::Cuda && bridge_to(context_->get()) != nullptr;
    } catch (const StreamError&) {
      return false;
    }
  }

  void propose_metas(GstQuery* query) const override {
    gst_query_add_allocation_meta(query, gstgl().gst_gl_sync_meta_api_get_type(), nullptr);
  }

  Ref<GstBufferPool> output_pool(Ref<GstBufferPool> /*offered*/) override {
    GstGLContext* context = context_->get();
    return Ref<GstBufferPool>(gstgl().gst_gl_buffer_pool_new(context));
  }

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access) override {
    if (format.memory != &kGlMemory || access == Access::Change) return std::nullopt;
    GstGLContext* context = context_of_textures(buffer, format.frame.format->planes());
    if (context == nullptr) return std::nullopt;
    VideoFormat own = format;
    own.frame = format.frame_in(buffer);
    own.video.size = gst_buffer_get_size(buffer);
    return access == Access::Write ? write(buffer, context, own) : read(buffer, context, own);
  }

 private:
  /// Null where the way is through the host.
  GlBridge* bridge_to(GstGLContext* context) {
    if (context == bridged_.get()) return bridge_.get();
    bridge_.reset();
    if (engine_->device().info().backend == Backend::Cuda)
      in_gl_thread(context, [this] { bridge_ = cuda::bridge_to_current_gl(engine_->device()); });
    bridged_ = share(context);
    return bridge_.get();
  }

  /// Null where the way is through the host.
  std::unique_ptr<LentTextures> lend(GlBridge::Way way, GstBuffer* buffer, GstGLContext* context,
                                     const FrameInfo& frame) {
    std::unique_ptr<LentTextures> textures;
    GlBridge* bridge = is_addressable(frame) ? bridge_to(context) : nullptr;
    if (bridge == nullptr) return textures;
    in_gl_thread(context, [&] {
      await_last_user(buffer, context);
      textures = LentTextures::of(buffer, frame, *engine_, *bridge, way);
    });
    return textures;
  }

  /// Leaves the way through the host to system memory's gate.
  std::optional<Lease> read(GstBuffer* buffer, GstGLContext* context, const VideoFormat& format) {
    const std::unique_ptr<LentTextures> textures = lend(GlBridge::Way::FromGl, buffer, context, format.frame);
    if (!textures) {
      await_last_user(buffer, context);
      return std::nullopt;
    }
    Ref<GstBuffer> copy = allocate_frame(allocator_, format, Filler::Device, false);
    MirroredBuffer& own = *storage_of(copy.get());
    Moments earlier;
    const Buffer& memory = own.begin_write(*engine_, earlier);
    in_gl_thread(context, [&] {
      own.end_write(engine_, textures->copy(memory, earlier));
      textures->give_back();
    });
    own.exchange_padding_kept(false);
    Lease lease = Lease::to_read(engine_, own, format.frame);
    lease.copy = std::move(copy);
    return lease;
  }

  Lease write(GstBuffer* buffer, GstGLContext* context, const VideoFormat& format) {
    // Before the kernels: afterwards the GPU would have to switch to GL and back for it.
    const std::shared_ptr<LentTextures> textures = lend(GlBridge::Way::ToGl, buffer, context, format.frame);
    Ref<GstBuffer> copy = allocate_frame(allocator_, format, Filler::Device, false);
    MirroredBuffer& own = *storage_of(copy.get());
    Lease lease = Lease::to_write(engine_, own, format.frame);
    lease.copy = std::move(copy);
    lease.release = [=, this, &own, drawn = lease.frame](const Moment& kernels, bool) {
      own.end_write(engine_, kernels);
      return hand_over(own, drawn, textures.get(), buffer, context);
    };
    return lease;
  }

  static Moment hand_over(MirroredBuffer& own, const FrameIn<Buffer>& drawn, LentTextures* textures,
                          GstBuffer* buffer, GstGLContext* context) {
    if (textures != nullptr) {
      Moment copied;
      in_gl_thread(context, [&] {
        copied = textures->copy(drawn.buffer, {});
        textures->give_back();
        set_sync_point(buffer, context);
      });
      own.end_read(copied);
      return copied;
    }
    write_planes(buffer, drawn.info, own.read_on_host());
    in_gl_thread(context, [&] {
      await_last_user(buffer, context);
      upload_textures(buffer);
      set_sync_point(buffer, context);
    });
    return {};
  }

  std::shared_ptr<SharedGlContext> context_;
  GstAllocator* allocator_;
  const std::shared_ptr<Engine>& engine_;
  Ref<GstGLContext> bridged_;  ///< The latest frame's.
  std::unique_ptr<GlBridge> bridge_;
};

bool holds(const Format& format) {
  const std::string name = ' ' + std::string(format.name);
  constexpr std::string_view kList = GST_GL_MEMORY_VIDEO_FORMATS_STR;
  for (const char end : {',', ' ', '}'}) {
    if (kList.find(name + end) != std::string_view::npos) return true;
  }
  return false;
}

GateMaker open(Opening& opening) {
  return [context = std::make_shared<SharedGlContext>(opening.element)](GstAllocator* allocator) {
    return std::make_unique<GlGate>(context, allocator);
  };
}

}  // namespace

const MemoryKind kGlMemory{.feature = GST_CAPS_FEATURE_MEMORY_GL_MEMORY,
                           .fields = ", texture-target=(string)2D",
                           .may_be_indirect = true,
                           .holds = holds,
                           .may_go_with = [](Backend) { return true; },
                           .open = open};

}  // namespace gpufilters
