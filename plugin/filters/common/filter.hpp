// What every filter class has in common.
//
//   Canny canny(engine);                                // builds the kernels of all its settings
//   workspace.prepare(canny, input, output, settings);  // takes the memory that its `reserve` declares
//   canny.run(source, target, settings);                // only submits work to engine.queue()
//
// A filter that wants more of the Steps around it has `needs`, and one that reads more than its source has
// `run(job, settings)` instead. One that uploads a Table for each frame has `stage`, which comes before
// `run`. Frames have the prepared formats and sizes, with any strides, offsets and crop; but the rows of a
// source that is not also the target start on words. A filter writes the target's samples and nothing else.
// One thread at a time uses a filter, and its engine outlives it.
#pragma once

#include "device/driver_guard.hpp"
#include "filters/common/launcher.hpp"
#include "filters/common/workspace.hpp"

namespace gpufilters {

/// What a filter does to a frame. Up to Overlaid, the target is first made a copy of the source.
enum class Treatment {
  Untouched,  ///< The filter is not run.
  Inspected,  ///< It only reads.
  Overlaid,   ///< It draws over the picture, which may be the source itself.
  InPlace,    ///< It writes all of the target, which may be the source itself.
  Redrawn,
};

/// How a filter takes a frame that stays interlaced. Any other it gets as one picture, made of the earlier
/// field.
enum class FieldUse {
  Apart,     ///< It is run on each field, as a picture of about half the prepared height.
  Together,  ///< On the whole frame, with a chroma row for each row.
  AsStored,  ///< On the whole frame as it is, even if the output is progressive. Its fields are regular.
};

/// What a filter asks of the Steps around it, for some formats and settings.
struct Needs {
  [[nodiscard]] bool draws() const { return treatment > Treatment::Inspected; }

  Treatment treatment = Treatment::Redrawn;
  /// Whether other settings may need that copy, so that its kernels must be ready.
  bool may_copy = false;
  /// If set, the filter reads and writes only this format, and frames are converted on either side.
  const Format* format = nullptr;
  FieldUse fields = FieldUse::Apart;
  /// Otherwise both of its frames have the same light.
  bool converts_light = false;
  bool keeps_frame = false;
  bool reads_next = false;
  /// The room that it gets in `next_state`, and whether the next frame is to see what it leaves there.
  std::size_t state_bytes = 0;
  bool keeps_state = false;
};

/// All that a filter is given for one frame.
struct Job {
  Frame source;
  std::optional<Frame> target;  ///< Empty if an inspected frame is passed on as it is.
  /// What the last frame left, if it kept that. A flush and new caps leave neither.
  std::optional<Frame> previous{};
  std::optional<Frame> next{};
  std::optional<int> field{};  ///< The parity of the rows that the frames show, or that are to be kept.
  bool is_second_field = false;
  const Buffer* state = nullptr;
  const Buffer* next_state = nullptr;
  std::span<const Rectangle> regions{};  ///< Those that came with the frame.
  std::uint64_t index = 0;               ///< In its stream.
  double seconds = 0;
};

template <typename Filter>
Needs needs_of(const Filter& filter, const FrameInfo& input, const FrameInfo& output,
               const typename Filter::Settings& settings) {
  if constexpr (requires { &Filter::needs; }) return filter.needs(input, output, settings);
  return {};
}

template <typename Filter>
void run_filter(Filter& filter, const Job& job, const typename Filter::Settings& settings) {
  if constexpr (requires { filter.run(job, settings); }) {
    filter.run(job, settings);
  } else {
    filter.run(job.source, job.target.value(), settings);
  }
}

/// Brings small results to the host, with no wait.
template <typename T>
class Readback {
 public:
  /// A result lasts until this many more are fetched.
  static constexpr std::size_t kSlots = 8;

  void reserve(Workspace& workspace) { workspace.take(slots_, kSlots * sizeof(T)); }

  /// What `source` holds, once the queue has come this far.
  const T& fetch(Queue& queue, const Buffer& source) {
    std::byte* slot = (*slots_).data() + fetched_++ % kSlots * sizeof(T);
    queue.download(slot, source, sizeof(T));
    return *reinterpret_cast<const T*>(slot);
  }

 private:
  Scratch<HostBuffer> slots_;
  std::size_t fetched_ = 0;
};

}  // namespace gpufilters
