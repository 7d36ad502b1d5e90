#pragma once

#include <deque>

#include "filters/scale.hpp"
#include "filters/scale/batch.hpp"

namespace gpufilters {

/// A picture as a kernel is to read it.
struct ReadablePicture {
  /// From its samples to those of another scale.
  [[nodiscard]] kernel::DeepMatrix matrix_to(const SampleScale& to) const;

  FrameInfo info;
  int bits = info.format->coding.bits;  ///< Its samples' others are after the point.
};

/// One buffer into which pictures of any formats are scaled side by side, for the kernel that comes next.
/// Sources are progressive and unpacked, with rows that start on words.
class Atlas {
 public:
  explicit Atlas(Engine& engine) : engine_(engine), workspace_(engine), batch_(engine) {}

  /// Builds the kernels that any task between such frames may need.
  void expect(const FrameInfo& input, const FrameInfo& output);

  void start();
  /// The task's fitting leaves no bars. The picture comes in the output's light. It has the output's format
  /// and colours too, or else what is converted to those with one rounding.
  ReadablePicture add(int source, const ScaleTask& task);
  /// Has it scaled straight into the frame that `run` is given, in which the task's output lies. False, and
  /// nothing done, if that would take a conversion or a launch of its own.
  bool add_to_frame(int source, const ScaleTask& task);
  /// After the last of those.
  void finish();
  /// For each `run`, before any work is open. A source's number is its place among these.
  void bind(std::span<const Buffer* const> buffers);

  [[nodiscard]] const Buffer& buffer() const { return *memory_; }
  void run(const Buffer& frame);

 private:
  /// For a picture that the batch cannot take.
  struct Single {
    explicit Single(Engine& engine) : workspace(engine), scale(engine) {}

    Workspace workspace;
    Scale scale;
    int source = 0;
    const Buffer* buffer = nullptr;
    FrameInfo input;
    FrameInfo picture;
  };

  FrameInfo place(const FrameInfo& picture, std::size_t bytes);
  Single& single(std::size_t index);

  Engine& engine_;
  Workspace workspace_;
  ScaleBatch batch_;
  std::deque<Single> singles_;
  std::size_t singles_used_ = 0;
  Scratch<> memory_;
  std::size_t used_ = 0;
  std::size_t room_ = 0;
};

}  // namespace gpufilters
