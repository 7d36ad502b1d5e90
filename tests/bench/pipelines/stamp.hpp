// Shows that each frame which leaves a pipeline was made from the frame that went in, at almost no cost.
#pragma once

#include <array>

#include "pictures.hpp"
#include "video/frame.hpp"

namespace bench {

/// A stamp is a white square on black, at the centre, where no flip or rotation moves it away. Its size
/// cycles with the frame's number. The first cycle shows what the pipeline makes of each, and later ones must
/// agree.
class Stamps {
 public:
  static constexpr int kCycle = 7;

  static bool show_in(const gpufilters::FrameInfo& input, const gpufilters::FrameInfo& output);
  /// `scale` makes up for a pipeline that shrinks the frame.
  static void write(std::uint8_t* frame, const gpufilters::FrameInfo& info, int number, int scale);
  /// Takes the frames in order. Throws if one is stale, or if stamps do not show.
  /// `scale` makes up for a pipeline that enlarges the frame.
  void check(const std::uint8_t* frame, const gpufilters::FrameInfo& info, int number, int scale = 1);

 private:
  std::array<Bytes, kCycle> seen_;
};

}  // namespace bench
