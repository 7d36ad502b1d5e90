// Frames into and out of GL textures. GL really draws or uses each: it copies the texture, and finishes.
#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "device/cuda/driver.hpp"
#include "device/registry.hpp"
#include "families.hpp"
#include "harness/cuda_call.hpp"
#include "memory/gl/gstgl.hpp"
#include "pipelines/replay.hpp"

namespace bench {
namespace {

using namespace gpufilters;

const std::string kInGl = " ! video/x-raw(memory:GLMemory) ! ";
const std::string kSink = "fakesink name=sink async=false enable-last-sample=false";
constexpr int kFrames = 20;

GstGLMemory* texture_of(GstBuffer* buffer) { return GST_GL_MEMORY_CAST(gst_buffer_peek_memory(buffer, 0)); }

/// GL's own work on a frame, with a second texture that holds the same picture.
class GlUser {
 public:
  explicit GlUser(GstBuffer* like) : context_(texture_of(like)->mem.context) {
    other_.reset(gst_memory_copy(gst_buffer_peek_memory(like, 0), 0, -1));
  }

  [[nodiscard]] GstGLContext* context() const { return context_; }

  void use(GstBuffer* buffer) const {
    in_gl_thread(context_, [&] {
      if (GstGLSyncMeta* sync = gst_buffer_get_gl_sync_meta(buffer)) gst_gl_sync_meta_wait(sync, context_);
      copy(gst_buffer_peek_memory(buffer, 0), other_.get());
    });
  }

  void draw(GstBuffer* buffer) const {
    in_gl_thread(context_, [&] { copy(other_.get(), gst_buffer_peek_memory(buffer, 0)); });
  }

 private:
  void copy(GstMemory* from, GstMemory* to) const {
    GstMapInfo source;
    GstMapInfo target;
    if (!gst_memory_map(from, &source, static_cast<GstMapFlags>(GST_MAP_READ | GST_MAP_GL)) ||
        !gst_memory_map(to, &target, static_cast<GstMapFlags>(GST_MAP_WRITE | GST_MAP_GL)))
      throw std::runtime_error("A texture could not be mapped.");
    GstGLMemory* texture = GST_GL_MEMORY_CAST(to);
    gst_gl_memory_copy_teximage(GST_GL_MEMORY_CAST(from), texture->tex_id, texture->tex_target,
                                texture->tex_format, gst_gl_memory_get_texture_width(texture),
                                gst_gl_memory_get_texture_height(texture));
    context_->gl_vtable->Finish();
    gst_memory_unmap(to, &target);
    gst_memory_unmap(from, &source);
  }

  GstGLContext* context_;
  Ref<GstMemory> other_;
};

Trial timed(const std::shared_ptr<Replay>& replay, const char* stat, const std::function<void()>& frame) {
  return {[replay, stat, batch = host_trial(frame, kFrames).sample] {
    const double before = replay->pipeline().stat("ours", stat);
    Sample sample = batch();
    replay->pipeline().check();
    sample.figures["transfers"] = replay->pipeline().stat("ours", stat) - before;
    return sample;
  }};
}

Trial into_gl(const Job& job, const Contender& device, const Bytes& picture, bool by_host) {
  const std::string mirror = "gpuflip" + device.properties();
  auto replay = std::make_shared<Replay>(job, picture,
                                         mirror + " ! identity name=first ! " + mirror + " name=ours" +
                                             (by_host ? " ! video/x-raw ! glupload" : "") + kInGl + kSink);
  replay->pipeline().consume([user = std::shared_ptr<GlUser>(), &picture](GstBuffer* buffer) mutable {
    if (!user) {
      if (!std::ranges::equal(MappedBuffer(buffer).bytes(), picture))
        throw std::runtime_error("The texture is wrong.");
      user = std::make_shared<GlUser>(buffer);
    }
    user->use(buffer);
  });
  return timed(replay, "downloads", [replay] { replay->send(); });
}

/// The consumer maps a tiny scaling of each frame.
std::shared_ptr<Replay> replay_texture(const Job& job, const Contender& device, const Bytes& picture,
                                       bool by_host) {
  auto replay = std::make_shared<Replay>(
      job, picture,
      "gpuscale" + device.properties() +
          " ! video/x-raw(memory:GLMemory),width=" + std::to_string(job.size.width) +
          ",height=" + std::to_string(job.size.height) + " ! identity name=first ! " +
          (by_host ? "gldownload ! video/x-raw ! " : "") + "gpuscale name=ours method=nearest fit=stretch" +
          device.properties() + " ! video/x-raw,width=16,height=16 ! " + kSink);
  const std::size_t first_pixel =
      4 * (std::size_t{1} * (job.size.height / 32) * job.size.width + job.size.width / 32);
  replay->pipeline().consume([&picture, first_pixel](GstBuffer* buffer) {
    if (!std::ranges::equal(MappedBuffer(buffer).bytes().first(4),
                            std::span(picture).subspan(first_pixel, 4)))
      throw std::runtime_error("The frame is wrong.");
  });
  return replay;
}

Trial from_gl(const Job& job, const Contender& device, const Bytes& picture, bool by_host) {
  const auto replay = replay_texture(job, device, picture, by_host);
  return timed(replay, "uploads", [replay, user = std::make_shared<GlUser>(replay->frame())] {
    user->draw(replay->frame());
    replay->send();
  });
}

/// The driver's calls alone, all on GL's thread.
Trial bare(const Job& job, const Contender& device, const Bytes& picture, bool to_gl) {
  const auto replay = replay_texture(job, device, picture, true);
  const std::shared_ptr<Device> gpu = open_device(device.info);
  const std::shared_ptr<Buffer> memory = gpu->allocate(picture.size());
  const std::shared_ptr<Queue> queue = gpu->create_queue(Timing::Off);
  const auto user = std::make_shared<GlUser>(replay->frame());
  const auto batch = [=](Sample& sample) {
    const cuda::Driver& api = cuda::driver();
    const auto require = [](CUresult result) { cuda::check(result, "share a texture"); };
    make_current(*gpu);
    auto* const stream = static_cast<CUstream>(queue->native());
    CUgraphicsResource resource = nullptr;
    require(api.cuGraphicsGLRegisterImage(
        &resource, texture_of(replay->frame())->tex_id, GL_TEXTURE_2D,
        to_gl ? CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD : CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY));
    CUDA_MEMCPY2D copy{};
    copy.WidthInBytes = copy.srcPitch = copy.dstPitch = 4 * std::size_t{1} * job.size.width;
    copy.Height = job.size.height;
    copy.srcDevice = copy.dstDevice = reinterpret_cast<CUdeviceptr>(memory->native());
    copy.srcMemoryType = to_gl ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = to_gl ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
    const auto hand_over = [&] {
      if (!to_gl) user->draw(replay->frame());
      require(api.cuGraphicsMapResources(1, &resource, stream));
      require(
          api.cuGraphicsSubResourceGetMappedArray(to_gl ? &copy.dstArray : &copy.srcArray, resource, 0, 0));
      require(api.cuMemcpy2DAsync(&copy, stream));
      require(api.cuGraphicsUnmapResources(1, &resource, stream));
      to_gl ? user->use(replay->frame()) : require(api.cuStreamSynchronize(stream));
    };
    sample = host_trial(hand_over, kFrames).sample();
    require(api.cuGraphicsUnregisterResource(resource));
  };
  return {[=] {
    Sample sample;
    in_gl_thread(user->context(), [&] { batch(sample); });
    return sample;
  }};
}

}  // namespace

void add_gl(Suite& suite, Checker& checker) {
  const Contender* cuda = suite.find(&Contender::is_cuda);
  if (cuda == nullptr) return;
  for (const Size size : {k1080p, k2160p}) {
    for (const bool to_gl : {true, false}) {
      const Job job("mirror", "RGBA", size);
      const std::string family = to_gl ? "into-gl" : "from-gl";
      const auto add = [&](const std::string& who, auto make, bool flag) {
        std::string name = job.case_name(family, who);
        suite.add({name, [=, &checker] { return make(job, *cuda, checker.input(job), flag); }});
        return name;
      };
      const std::string ours = add(cuda->name, to_gl ? into_gl : from_gl, false);
      const std::string label = family + ", " + name_of(size) + ": ";
      suite.targets.push_back(
          {label + "time / a bare hand-over's", ours, add("bare", bare, to_gl), Rule::Within, 1.3});
      suite.targets.push_back({label + "speed / the host's way", ours,
                               add("host", to_gl ? into_gl : from_gl, true), Rule::Faster,
                               to_gl ? 5.0 : 2.0});
      suite.targets.push_back({label + "transfers", ours, "", Rule::AtMost, 0, 0, "transfers"});
    }
  }
}

}  // namespace bench
