#pragma once

#include "filters/common/steps.hpp"

namespace gpufilters {

/// Makes one stream's frames fit for an Atlas: unpacked, one picture, and with rows that start on words. Most
/// are so already, and cost nothing.
class PlainSource {
 public:
  explicit PlainSource(Engine& engine) : engine_(engine), workspace_(engine), steps_(engine) {}
  PlainSource(const PlainSource&) = delete;
  PlainSource& operator=(const PlainSource&) = delete;
  ~PlainSource() {
    if (copy_.get() != nullptr) engine_.quiesce();
  }

  /// Any part of a frame that is for cropping can join a batch. It is SDR, and its alpha is in 8-bit pixels
  /// or gone.
  enum class Aim { Whole, Cropping };

  /// For the frames to come, always with the same aim. Gives what they become.
  const FrameInfo& expect(const FrameInfo& input, Aim aim = Aim::Whole);
  /// Where the frame will be after `run`. It comes before any work is open.
  Frame take(const Frame& frame);
  /// Only the first call after `take` submits anything.
  void run();

 private:
  Engine& engine_;
  Workspace workspace_;
  Steps steps_;
  FrameInfo input_;
  FrameInfo plain_;
  Scratch<> copy_;
  std::optional<Frame> due_;
};

}  // namespace gpufilters
