#include "memory/gl/textures.hpp"

#include <algorithm>
#include <list>
#include <optional>

#include "memory/gl/pixel_buffer.hpp"
#include "memory/gst_ref.hpp"

namespace gpufilters {
namespace {

using cuda::GlBridge;

/// A texture's registration with one CUDA context. It lasts as long as the texture. One that CUDA cannot take
/// has a GL buffer registered in its place.
class Link {
 public:
  static const Link& of(GstGLMemory* texture, const Device& device, GlBridge& bridge) {
    static const GQuark key = g_quark_from_static_string("gpufilters-cuda-link");
    GstMiniObject* owner = GST_MINI_OBJECT_CAST(texture);
    auto* link = static_cast<Link*>(gst_mini_object_get_qdata(owner, key));
    if (link != nullptr && link->cuda_context_ == device.native().context) return *link;
    gst_mini_object_set_qdata(owner, key, nullptr, nullptr);
    link = new Link(texture, device, bridge);
    gst_mini_object_set_qdata(owner, key, link, [](gpointer kept) { delete static_cast<Link*>(kept); });
    return *link;
  }

  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() {
    in_gl_thread(context_.get(), [this] {
      registration_.reset();
      buffer_.reset();
    });
  }

  /// Null if CUDA reaches neither.
  [[nodiscard]] const Resource* registration() const { return registration_.get(); }

  /// These two do nothing if the texture itself is registered.
  [[nodiscard]] bool fill_buffer() const { return !buffer_ || buffer_->read_texture(); }
  void fill_texture() const {
    if (buffer_) buffer_->write_texture();
  }

 private:
  Link(GstGLMemory* texture, const Device& device, GlBridge& bridge)
      : context_(share(texture->mem.context)), cuda_context_(device.native().context) {
    if (Texels(texture).suit_cuda())
      registration_ = bridge.register_object(GlBridge::Object::Texture, texture->tex_id);
    if (!registration_)
      registration_ = bridge.register_object(GlBridge::Object::Buffer, buffer_.emplace(texture).name());
  }

  Ref<GstGLContext> context_;
  void* cuda_context_;
  std::optional<PixelBuffer> buffer_;
  std::unique_ptr<Resource> registration_;
};

/// A map for GL brings a texture up to date, or marks its copy on the host as stale.
class TextureMap {
 public:
  TextureMap(GstMemory* memory, GstMapFlags access) {
    if (!gst_memory_map(memory, &map_, static_cast<GstMapFlags>(access | GST_MAP_GL)))
      throw DeviceError("A frame in GLMemory could not be mapped. Restart the pipeline.");
  }
  TextureMap(const TextureMap&) = delete;
  TextureMap& operator=(const TextureMap&) = delete;
  ~TextureMap() { gst_memory_unmap(map_.memory, &map_); }

 private:
  GstMapInfo map_{};
};

GstGLMemory* texture_at(GstBuffer* buffer, guint plane) {
  return GST_GL_MEMORY_CAST(gst_buffer_peek_memory(buffer, plane));
}

class MappedTextures final : public LentTextures {
 public:
  MappedTextures(Engine& engine, GlBridge& bridge, GlBridge::Way way)
      : engine_(engine), bridge_(bridge), way_(way) {}

  ~MappedTextures() override {
    try {
      if (mapped_) in_gl_thread(texture_at(mapped_.get(), 0)->mem.context, [this] { unmap(); });
    } catch (const std::exception&) {
      return;  // Only a frame that has failed already ends this way.
    }
  }

  bool map(GstBuffer* buffer, const FrameInfo& frame) {
    const bool reads = way_ == GlBridge::Way::FromGl;
    for (int plane = 0; plane < frame.format->planes(); ++plane) {
      GstGLMemory* texture = texture_at(buffer, plane);
      const Link& link = *links_.emplace_back(&Link::of(texture, engine_.device(), bridge_));
      const Texels texels(texture);
      const PlaneSize needed = frame.plane_size(plane);
      const auto [offset, stride] = frame.planes[plane];
      if (link.registration() == nullptr || texels.row_bytes > stride || texels.rows < needed.rows)
        return false;
      maps_.emplace_back(GST_MEMORY_CAST(texture), reads ? GST_MAP_READ : GST_MAP_WRITE);
      if (reads && !link.fill_buffer()) return false;
      planes_.push_back(
          {link.registration(), offset, stride, texels.row_bytes, static_cast<std::size_t>(needed.rows)});
    }
    engine_.compute([this] { bridge_.map(engine_.queue(), way_, planes_); });
    mapped_ = share(buffer);
    return true;
  }

  Moment copy(const Buffer& memory, Moments after) override {
    return engine_.compute([&] { bridge_.copy(engine_.queue(), way_, memory, planes_); }, std::move(after));
  }

  void give_back() override {
    unmap();
    if (way_ == GlBridge::Way::ToGl) std::ranges::for_each(links_, &Link::fill_texture);
  }

 private:
  void unmap() {
    const Ref<GstBuffer> buffer = std::move(mapped_);
    maps_.clear();
    engine_.compute([this] { bridge_.unmap(engine_.queue(), planes_); });
  }

  Engine& engine_;
  GlBridge& bridge_;
  GlBridge::Way way_;
  Ref<GstBuffer> mapped_;
  std::list<TextureMap> maps_;
  std::vector<const Link*> links_;
  std::vector<GlBridge::Rows> planes_;
};

}  // namespace

GstGLContext* context_of_textures(GstBuffer* buffer, int planes) {
  if (!std::cmp_equal(gst_buffer_n_memory(buffer), planes)) return nullptr;
  for (int plane = 0; plane < planes; ++plane) {
    GstGLMemory* texture = texture_at(buffer, plane);
    if (!gstgl().gst_is_gl_memory(GST_MEMORY_CAST(texture)) ||
        texture->tex_target != GST_GL_TEXTURE_TARGET_2D ||
        texture->mem.context != texture_at(buffer, 0)->mem.context)
      return nullptr;
  }
  return texture_at(buffer, 0)->mem.context;
}

void upload_textures(GstBuffer* buffer) {
  for (guint plane = 0; plane < gst_buffer_n_memory(buffer); ++plane)
    const TextureMap map(gst_buffer_peek_memory(buffer, plane), GST_MAP_READ);
}

std::unique_ptr<LentTextures> LentTextures::of(GstBuffer* buffer, const FrameInfo& frame, Engine& engine,
                                               GlBridge& bridge, GlBridge::Way way) {
  auto textures = std::make_unique<MappedTextures>(engine, bridge, way);
  return textures->map(buffer, frame) ? std::move(textures) : nullptr;
}

}  // namespace gpufilters
