#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Stands between a filter and the bit-packed formats, so that the filter sees only their unpacked twins.
class Repacker {
 public:
  struct Settings {};
  /// `target` is null if the frame is only read.
  using Work = std::function<void(const Frame& source, const Frame* target)>;

  /// What the filter is prepared for.
  static FrameInfo unpacked(const FrameInfo& frame);

  explicit Repacker(Engine& engine) : unpack_(engine), pack_(engine) {}

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output, Settings = {});
  void around(const Frame& source, const Frame* target, const Work& work);
  /// Unpacks and packs, for a rehearsal.
  void run(const Frame& source, const Frame& target, Settings) {
    around(source, &target, [](const Frame&, const Frame*) {});
  }

 private:
  Frame unpack(const Frame& source);

  LateLauncher<kernel::UnpackBits> unpack_;
  LateLauncher<kernel::PackBits> pack_;
  Scratch<> unpacked_input_;
  Scratch<> unpacked_output_;
};

}  // namespace gpufilters
