// Gets the frames of an element's pads to the device and back, in whatever memory its neighbours use.
#pragma once

#include <optional>
#include <vector>

#include "memory/allocator.hpp"
#include "memory/consumer.hpp"
#include "memory/kind.hpp"
#include "memory/pool.hpp"

namespace gpufilters {

/// An element's device, and the kinds of memory that reach it. Thread-safe.
class Gateway {
 public:
  Gateway(Opening opening, FailureHandler on_failure);

  [[nodiscard]] Engine& engine() const { return *engine_; }
  /// In the order of kMemoryKinds.
  [[nodiscard]] const std::vector<const MemoryKind*>& kinds() const { return kinds_; }

 private:
  friend class Port;

  std::vector<const MemoryKind*> kinds_;
  std::vector<GateMaker> makers_;  ///< One for each of those.
  std::shared_ptr<Engine> engine_;
  FailureHandler on_failure_;
};

/// One pad's frames. It is for the streaming thread, but any may call `answer`.
class Port {
 public:
  explicit Port(const Gateway& gateway);
  ~Port() { stop_recycling(allocator_.get()); }

  /// For a context query.
  bool answer(GstQuery* query) const;
  void set_format(const VideoFormat& format);
  /// With no format until caps are set.
  [[nodiscard]] const VideoFormat& format() const { return format_; }
  /// Whether the buffer's frame is on this device, and its holder's alone.
  [[nodiscard]] bool owns(GstBuffer* buffer) const;

 protected:
  [[nodiscard]] Gate* gate_of(const MemoryKind* kind) const;
  [[nodiscard]] const std::shared_ptr<Engine>& engine() const { return engine_of(allocator_.get()); }

  Ref<GstAllocator> allocator_;
  std::vector<std::pair<const MemoryKind*, std::unique_ptr<Gate>>> gates_;  ///< System memory's last.
  VideoFormat format_;
};

/// An input that lasts beyond its own turn.
struct KeptFrame {
  /// `lease` is the one with which `buffer` is read, by Access::Keep.
  static std::shared_ptr<const KeptFrame> of(GstBuffer* buffer, const Lease& lease,
                                             const VideoFormat& format);

  Ref<GstBuffer> buffer;
  FrameInfo info;
};

class InputPort : public Port {
 public:
  using Port::Port;

  /// Offers upstream a pool, and tells it what is `promised`.
  void propose_allocation(GstQuery* query, Consumer promised) const;

  Lease read(GstBuffer* buffer, Access access = Access::Read) const;
  [[nodiscard]] Lease read(const KeptFrame& frame) const;
  /// Empty unless the frame can be changed where it lies.
  std::optional<Lease> change(GstBuffer* buffer) const;
};

class OutputPort : public Port {
 public:
  using Port::Port;

  /// As Gate::is_direct.
  [[nodiscard]] bool is_direct(const MemoryKind& kind) const;
  /// After each `set_format`.
  void decide_allocation(GstQuery* query);
  [[nodiscard]] const Consumer& consumer() const { return consumer_; }
  /// Whether downstream can have a buffer of `input` as it is. Its samples are those of this pad's caps.
  [[nodiscard]] bool can_pass_on(GstBuffer* buffer, const VideoFormat& input) const;
  /// Takes the memory for a stream of such frames before their caps are set. Throws DeviceError.
  void reserve(const VideoFormat& coming) const;

  Ref<GstBuffer> new_frame();
  Lease write(GstBuffer* new_frame) const;

 private:
  Consumer consumer_;
  std::optional<ActivePool> pool_;
};

}  // namespace gpufilters
