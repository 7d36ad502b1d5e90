// The kinds of memory that frames come and go in. A new kind is one file, and one entry in kMemoryKinds.
#pragma once

#include <array>
#include <optional>

#include "device/engine.hpp"
#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {

/// Told, from any thread and at any time, that a frame could not be given to the host.
using FailureHandler = std::function<void(const std::exception&)>;

enum class Access {
  Read,
  Change,  ///< Read and written where it lies, which only its one owner may do.
  Write,   ///< It is from the port's own output pool.
};

/// A buffer's frame where kernels can reach it.
struct Lease {
  FrameIn<Buffer> frame;
  /// Call it once the kernels are submitted. `host_is_next` says that a written frame had best start for the
  /// host. Returns the end of all work on the frame.
  std::function<Moment(const Moment& kernels, bool host_is_next)> release;
  std::shared_ptr<void> loan{};  ///< Someone else's memory: keep this until the kernels are done.
  Ref<GstBuffer> copy{};         ///< If the frame had to be copied, the buffer that it is in now.
};

/// One kind of memory, for one element from start to stop. All but `answer` are for the streaming thread.
class Port : public Resource {
 public:
  /// Answers a query for a context that goes with this memory, and no other.
  virtual bool answer(GstQuery* /*query*/) const { return false; }
  /// Whether frames reach downstream in this memory without crossing the bus.
  virtual bool is_direct() { return false; }
  virtual void set_input(GstCaps* /*caps*/) {}
  /// Adds the metas that go with this memory to an allocation query.
  virtual void propose_metas(GstQuery* /*query*/) const {}

  /// Pools that are yet to be configured. `offered` is downstream's, or null. With no input pool, upstream
  /// makes its own.
  virtual Ref<GstBufferPool> input_pool() = 0;
  virtual Ref<GstBufferPool> output_pool(Ref<GstBufferPool> offered) = 0;

  /// Adds what the kernels must wait for to `after`. Empty if it cannot give that access to this buffer.
  virtual std::optional<Lease> acquire(GstBuffer* buffer, const VideoFormat& format, Access access,
                                       Moments& after) = 0;
};

/// What the ports of a starting element are made from.
struct Opening {
  /// The first call opens the chosen device, unless a port has set `device` to one in the pipeline's context.
  const std::shared_ptr<Engine>& engine();

  GstElement* element;
  DeviceInfo chosen;
  bool takes_any_index;
  FailureHandler on_failure;
  std::shared_ptr<Device> device{};
  std::shared_ptr<Engine> opened{};
};

struct MemoryKind {
  /// System memory, unless the features name another kind.
  static const MemoryKind& of(const GstCapsFeatures* features);

  [[nodiscard]] bool is_system() const;

  const char* feature;
  /// What its caps have besides, such as ", texture-target=2D".
  const char* fields = "";
  /// Whether it is only worth having where its port is direct.
  bool may_be_indirect = false;
  bool (*holds)(const Format& format);
  /// Whether an element that asks for this back end may turn out to have the kind.
  bool (*may_go_with)(Backend backend);
  /// Null if the element does not have it.
  std::unique_ptr<Port> (*open)(Opening& opening);
};

extern const MemoryKind kSystemMemory;
extern const MemoryKind kCudaMemory;
extern const MemoryKind kGlMemory;

/// In the order of the caps. Ports are opened, and asked for a buffer, in this order too, but system memory's
/// last: it can read any buffer, by mapping it.
inline constexpr std::array kMemoryKinds = {&kSystemMemory, &kCudaMemory, &kGlMemory};

}  // namespace gpufilters
