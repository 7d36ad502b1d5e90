#pragma once

#include <optional>
#include <vector>

#include "memory/consumer.hpp"
#include "memory/kind.hpp"
#include "memory/pool.hpp"
#include "memory/transaction.hpp"

namespace gpufilters {

/// What a filter does to a frame.
enum class Treatment {
  Untouched,  ///< It stays as it is.
  Inspected,  ///< It stays as it is, but the filter reads it.
  InPlace,    ///< The filter may write over its source.
  Redrawn,
};

/// Gets one element's frames to the device and back, in whatever memory its neighbours use. It is for the
/// streaming thread, but any may call the first three.
class FrameExchange {
 public:
  explicit FrameExchange(Opening opening);

  [[nodiscard]] Engine& engine() const { return *engine_; }
  /// Those that it can use, in the order of kMemoryKinds.
  [[nodiscard]] std::vector<const MemoryKind*> kinds() const;
  bool answer_context_query(GstQuery* query) const;

  /// As Port::is_direct.
  [[nodiscard]] bool is_direct(const MemoryKind& kind) const;
  void set_caps(GstCaps* input, GstCaps* output);
  void set_source_shape(bool has_it) { output_.frame.has_source_shape = has_it; }
  /// With no format until caps are set.
  [[nodiscard]] const VideoFormat& input() const { return input_; }
  [[nodiscard]] const VideoFormat& output() const { return output_; }

  void decide_allocation(GstQuery* query);
  [[nodiscard]] const Consumer& consumer() const { return consumer_; }
  /// Whether upstream's own buffers go on downstream.
  [[nodiscard]] bool passes_buffers_on(Treatment treatment) const;
  /// An element that passes buffers on promises upstream only what its own consumer can take, and asks for as
  /// many more as that holds.
  void propose_allocation(GstQuery* query, Treatment treatment) const;

  /// The frame gets the treatment if its buffer and downstream allow, and is otherwise redrawn.
  Transaction open(Ref<GstBuffer> input, Treatment treatment);

 private:
  [[nodiscard]] Port* port_of(const MemoryKind* kind) const;
  [[nodiscard]] bool keeps_format() const;
  [[nodiscard]] bool is_own_frame(GstBuffer* buffer) const;
  [[nodiscard]] bool suits_consumer(GstBuffer* buffer) const;
  std::optional<Lease> acquire_input(GstBuffer* buffer, Access access, Moments& after) const;

  std::shared_ptr<Engine> engine_;
  std::vector<std::pair<const MemoryKind*, std::unique_ptr<Port>>> ports_;  ///< System memory's last.
  Ref<GstCaps> output_caps_;
  VideoFormat input_;
  VideoFormat output_;
  Consumer consumer_;
  std::optional<ActivePool> outputs_;
};

}  // namespace gpufilters
