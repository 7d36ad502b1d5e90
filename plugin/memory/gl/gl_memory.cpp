// Frames in GStreamer's GLMemory: directly between CUDA and GL on one GPU, and otherwise through the host.
#include <cstring>

#include "device/mirrored_buffer.hpp"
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

/// What one pad needs, for the context and the size of its latest frame. Kernels cannot address a texture, so
/// they use one frame of their own.
class Crossing {
 public:
  explicit Crossing(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

  /// Null where the way is through the host.
  GlBridge* bridge_to(GstGLContext* context) {
    if (context == context_.get()) return bridge_.get();
    bridge_.reset();
    if (engine_->device().info().backend == Backend::Cuda)
      in_gl_thread(context, [this] { bridge_ = cuda::bridge_to_current_gl(engine_->device()); });
    context_ = share(context);
    return bridge_.get();
  }

  MirroredBuffer& frame_of(std::size_t size) {
    if (!frame_ || frame_->size() != size) frame_.emplace(engine_, size);
    return *frame_;
  }

 private:
  std::shared_ptr<Engine> engine_;
  Ref<GstGLContext> context_;
  std::unique_ptr<GlBridge> bridge_;
  std::optional<MirroredBuffer> frame_;
};

class GlPort final : public Port {
 public:
  explicit GlPort(Opening& opening) : engine_(opening.engine()), context_(opening.element) {}

  bool answer(GstQuery* query) const override { return context_.answer(query); }

  bool is_direct() override {
    try {
      return engine_->device().info().backend == Backend::Cuda &&
             output_.bridge_to(context_.get()) != nullptr;
    } catch (const StreamError&) {
      return false;
    }
  }

  void propose_metas(GstQuery* query) const override {
    gst_query_add_allocation_meta(query, gstgl().gst_gl_sync_meta_api_get_type(), nullptr);
  }

  Ref<GstBufferPool> input_pool() override { return nullptr; }

  Ref<GstBufferPool> output_pool(Ref<GstBufferPool> /*offered*/) override {
    GstGLContext* context = context_.get();
    return Ref<GstBufferPool>(gstgl().gst_gl_buffer_pool_new(context));
  }

  std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access,
                               Moments& after) override {
    if (format.memory != &kGlMemory || access == Access::Change) return std::nullopt;
    GstGLContext* context = context_of_textures(buffer, format.frame.format->planes());
    if (context == nullptr) return std::nullopt;
    const FrameInfo frame = format.frame_in(buffer);
    return access == Access::Read ? read(buffer, context, frame, after)
                                  : write(buffer, context, frame, after);
  }

 private:
  /// Leaves the way through the host to system memory's port.
  std::optional<Lease> read(GstBuffer* buffer, GstGLContext* context, const FrameInfo& frame,
                            Moments& after) {
    GlBridge* bridge = is_addressable(frame) ? input_.bridge_to(context) : nullptr;
    const std::unique_ptr<LentTextures> textures =
        lend(bridge, GlBridge::Way::FromGl, buffer, context, frame);
    if (!textures) {
      await_last_user(buffer, context);
      return std::nullopt;
    }
    MirroredBuffer& own = input_.frame_of(gst_buffer_get_size(buffer));
    Moments earlier;
    const FrameIn<Buffer> copy{own.begin_write(*engine_, earlier), frame};
    in_gl_thread(context, [&] {
      after.push_back(textures->copy(copy.buffer, earlier));
      textures->give_back();
    });
    own.end_write(engine_, after.back());
    return Lease{copy, [&own](const Moment& kernels, bool) {
                   own.end_read(kernels);
                   return kernels;
                 }};
  }

  /// Null where the way is through the host.
  std::unique_ptr<LentTextures> lend(GlBridge* bridge, GlBridge::Way way, GstBuffer* buffer,
                                     GstGLContext* context, const FrameInfo& frame) {
    std::unique_ptr<LentTextures> textures;
    if (bridge == nullptr) return textures;
    in_gl_thread(context, [&] {
      await_last_user(buffer, context);
      textures = LentTextures::of(buffer, frame, *engine_, *bridge, way);
    });
    return textures;
  }

  Lease write(GstBuffer* buffer, GstGLContext* context, const FrameInfo& frame, Moments& after) {
    // Before the kernels: afterwards the GPU would have to switch to GL and back for it.
    const std::shared_ptr<LentTextures> textures =
        lend(output_.bridge_to(context), GlBridge::Way::ToGl, buffer, context, frame);
    MirroredBuffer& own = output_.frame_of(gst_buffer_get_size(buffer));
    const FrameIn<Buffer> drawn{own.begin_write(*engine_, after), frame};
    if (!own.exchange_padding_kept(true))
      after = {engine_->compute([&] { engine_->queue().clear(drawn.buffer, own.size()); }, after)};
    return {drawn, [=, this, &own](const Moment& kernels, bool) {
              own.end_write(engine_, kernels);
              return hand_over(own, drawn, textures.get(), buffer, context);
            }};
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

  std::shared_ptr<Engine> engine_;
  SharedGlContext context_;
  Crossing input_{engine_};
  Crossing output_{engine_};
};

bool holds(const Format& format) {
  const std::string name = ' ' + std::string(format.name);
  constexpr std::string_view kList = GST_GL_MEMORY_VIDEO_FORMATS_STR;
  for (const char end : {',', ' ', '}'}) {
    if (kList.find(name + end) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

const MemoryKind kGlMemory{
    .feature = GST_CAPS_FEATURE_MEMORY_GL_MEMORY,
    .fields = ", texture-target=(string)2D",
    .may_be_indirect = true,
    .holds = holds,
    .may_go_with = [](Backend) { return true; },
    .open = [](Opening& opening) -> std::unique_ptr<Port> { return std::make_unique<GlPort>(opening); }};

}  // namespace gpufilters
