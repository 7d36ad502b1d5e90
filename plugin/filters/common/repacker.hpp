#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Between the bit-packed formats and their unpacked twins, which are all that filters see.
class Repacker {
 public:
  /// The frame itself, unless it is bit-packed.
  static FrameInfo unpacked(const FrameInfo& frame);
  static std::size_t unpacked_bytes(const FrameInfo& frame) {
    return unpacked(frame).planes[0].stride * frame.height;
  }

  explicit Repacker(Engine& engine) : unpack_(engine), pack_(engine) {}

  void build();
  /// `room` has `unpacked_bytes`.
  Frame unpack(const Frame& source, const Buffer& room);
  void pack(const Frame& twin, const Frame& target);

 private:
  LateLauncher<kernel::UnpackBits> unpack_;
  LateLauncher<kernel::PackBits> pack_;
};

}  // namespace gpufilters
