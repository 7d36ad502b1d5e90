#pragma once

#include "device/flight.hpp"
#include "memory/kind.hpp"

namespace gpufilters {

/// One frame's way through an element, from FrameExchange::open. If it goes without having been committed,
/// whatever was submitted ends before the frame's memory is let go.
class Transaction {
 public:
  /// Runs on any thread once the frame is done. It neither blocks nor calls the application.
  using Completion = std::function<void()>;
  /// Submits a frame's kernels. `target` is null if the frame is passed on; otherwise it must be written,
  /// whatever the treatment. What it returns may be empty.
  using Work = std::function<Completion(const FrameIn<Buffer>& source, const FrameIn<Buffer>* target)>;

  struct Result {
    Ref<GstBuffer> output;
    Ref<GstBuffer> input;  ///< Null if that is the output. Otherwise the output has no times or metas yet.
    bool was_drawn = false;
    Moment kernels{};
  };

  Transaction(Transaction&& other) = default;
  ~Transaction();

  /// Submits the work, unless the frame is passed on untouched, and adds the frame to those in flight.
  Result commit(const Work& work, Flight& flight);

 private:
  friend class FrameExchange;
  Transaction(Engine& engine, Ref<GstBuffer> input, bool consumer_is_ours)
      : engine_(engine), consumer_is_ours_(consumer_is_ours), input_(std::move(input)) {}

  Engine& engine_;
  bool consumer_is_ours_;
  Ref<GstBuffer> input_;         ///< Null once it is committed.
  Ref<GstBuffer> output_;        ///< If it is a new one.
  std::optional<Lease> source_;  ///< Empty if the frame is changed in place.
  std::optional<Lease> target_;  ///< Empty if it is passed on.
  Moments after_;
};

}  // namespace gpufilters
