#pragma once

#include "filters/common/converter.hpp"

namespace gpufilters {

/// Between the bit-packed formats or 4:1:1 and their unpacked twins, which are all that filters see.
class Repacker {
 public:
  /// The frame itself, unless it has such a format.
  static FrameInfo unpacked(const FrameInfo& frame);
  static std::size_t unpacked_bytes(const FrameInfo& frame) {
    const FrameInfo twin = unpacked(frame);
    const Plane& last = twin.planes[twin.format->planes() - 1];
    return last.offset + last.stride * frame.height;
  }

  explicit Repacker(Engine& engine) : unpack_(engine), pack_(engine) {}

  /// For `unpack` and `pack`.
  void build();
  /// In their place for 4:1:1, whose chroma it repeats.
  static Frame widen(const Frame& source, const Buffer& room, Copier& copier);
  /// `room` has `unpacked_bytes`.
  Frame unpack(const Frame& source, const Buffer& room);
  void pack(const Frame& twin, const Frame& target);

 private:
  LateLauncher<kernel::UnpackBits> unpack_;
  LateLauncher<kernel::PackBits> pack_;
};

}  // namespace gpufilters
