#include "device/cuda/gl_bridge.hpp"

#include <algorithm>
#include <vector>

#include "device/cuda/resources.hpp"

namespace gpufilters::cuda {
namespace {

constexpr const char* kShare = "share a frame with GL";

struct Registration final : Resource {
  Registration(ContextPtr context, GlBridge::Object object, CUgraphicsResource registered)
      : context(std::move(context)), object(object), resource(registered) {}
  ~Registration() override { context->attempt(driver().cuGraphicsUnregisterResource, resource); }

  const ContextPtr context;
  const GlBridge::Object object;
  CUgraphicsResource resource;
};

const Registration& registration_of(const GlBridge::Rows& rows) {
  return *static_cast<const Registration*>(rows.registration);
}

std::vector<CUgraphicsResource> resources_of(std::span<const GlBridge::Rows> planes) {
  std::vector<CUgraphicsResource> resources(planes.size());
  std::ranges::transform(planes, resources.begin(),
                         [](const GlBridge::Rows& rows) { return registration_of(rows).resource; });
  return resources;
}

CUstream stream_of(Queue& queue) { return static_cast<CUstream>(queue.native()); }

class Bridge final : public GlBridge {
 public:
  explicit Bridge(ContextPtr context) : context_(std::move(context)) {}

  std::unique_ptr<Resource> register_object(Object kind, unsigned name) override {
    constexpr unsigned kTexture2d = 0x0de1;  // GL_TEXTURE_2D
    CUgraphicsResource resource = nullptr;
    const CUresult result =
        kind == Object::Texture
            ? context_->attempt(driver().cuGraphicsGLRegisterImage, &resource, name, kTexture2d, 0)
            : context_->attempt(driver().cuGraphicsGLRegisterBuffer, &resource, name, 0);
    return result == CUDA_SUCCESS ? std::make_unique<Registration>(context_, kind, resource) : nullptr;
  }

  void map(Queue& queue, Way way, std::span<const Rows> planes) override {
    std::vector<CUgraphicsResource> resources = resources_of(planes);
    for (CUgraphicsResource resource : resources) {
      context_->call(kShare, driver().cuGraphicsResourceSetMapFlags, resource,
                     way == Way::FromGl ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY
                                        : CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD);
    }
    context_->call(kShare, driver().cuGraphicsMapResources, resources.size(), resources.data(),
                   stream_of(queue));
  }

  void copy(Queue& queue, Way way, const Buffer& buffer, std::span<const Rows> planes) override {
    for (const Rows& rows : planes) {
      const CUDA_MEMCPY2D copy = describe_copy(way, buffer, rows);
      context_->call(kShare, driver().cuMemcpy2DAsync, &copy, stream_of(queue));
    }
  }

  void unmap(Queue& queue, std::span<const Rows> planes) override {
    std::vector<CUgraphicsResource> resources = resources_of(planes);
    context_->call(kShare, driver().cuGraphicsUnmapResources, resources.size(), resources.data(),
                   stream_of(queue));
  }

 private:
  struct Side {
    CUmemorytype type = CU_MEMORYTYPE_DEVICE;
    CUdeviceptr address = 0;
    std::size_t stride = 0;
    CUarray array = nullptr;
  };

  [[nodiscard]] Side mapped_side(const Rows& rows) const {
    const Registration& registration = registration_of(rows);
    Side side{.stride = (rows.row_bytes + 3) / 4 * 4};
    if (registration.object == Object::Buffer) {
      std::size_t size = 0;
      context_->call(kShare, driver().cuGraphicsResourceGetMappedPointer, &side.address, &size,
                     registration.resource);
    } else {
      side.type = CU_MEMORYTYPE_ARRAY;
      context_->call(kShare, driver().cuGraphicsSubResourceGetMappedArray, &side.array, registration.resource,
                     0, 0);
    }
    return side;
  }

  [[nodiscard]] CUDA_MEMCPY2D describe_copy(Way way, const Buffer& buffer, const Rows& rows) const {
    Side from = mapped_side(rows);
    Side to{.address = address_of(buffer) + rows.offset, .stride = rows.stride};
    if (way == Way::ToGl) std::swap(from, to);
    CUDA_MEMCPY2D copy{};
    std::tie(copy.srcMemoryType, copy.srcDevice, copy.srcPitch, copy.srcArray) =
        std::tie(from.type, from.address, from.stride, from.array);
    std::tie(copy.dstMemoryType, copy.dstDevice, copy.dstPitch, copy.dstArray) =
        std::tie(to.type, to.address, to.stride, to.array);
    copy.WidthInBytes = rows.row_bytes;
    copy.Height = rows.count;
    return copy;
  }

  ContextPtr context_;
};

}  // namespace

std::unique_ptr<GlBridge> make_gl_bridge(ContextPtr context, CUdevice device) {
  const Driver& api = driver();
  if (api.cuGLGetDevices == nullptr || api.cuGraphicsGLRegisterBuffer == nullptr ||
      api.cuGraphicsGLRegisterImage == nullptr)
    return nullptr;
  constexpr int kAllDevices = 1;  // CU_GL_DEVICE_LIST_ALL
  unsigned count = 0;
  CUdevice found = 0;
  const bool is_same_gpu =
      context->attempt(api.cuGLGetDevices, &count, &found, 1, kAllDevices) == CUDA_SUCCESS && count == 1 &&
      found == device;
  return is_same_gpu ? std::make_unique<Bridge>(std::move(context)) : nullptr;
}

}  // namespace gpufilters::cuda
