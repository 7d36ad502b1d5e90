#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Converts between formats, for filters that work in their input's format. A kernel is built only where it
/// may be needed, since that is a third of a simple filter's start on a CPU.
class Converter {
 public:
  struct Settings {};

  explicit Converter(Engine& engine) : convert_(engine), convert_deep_(engine) {}

  /// For `run` from this format to any.
  void build(const Format& from);
  /// For `run`, whichever settings the filter has.
  void build_for(const FrameInfo& input, const FrameInfo& output) {
    if (needs_conversion(input, output)) build(*input.format);
  }
  void run(const Frame& source, const Frame& target, Settings = {});
  /// After `build` for a deep format.
  void run(const Frame& source, const Frame& target, const kernel::DeepMatrix& matrix);

  /// For `after`.
  void reserve_staging(Workspace& workspace, const FrameInfo& input, const FrameInfo& output);

  /// Calls `draw` with a frame of the target's size in the input's format, and gets the result to `target`.
  template <typename Draw>
  void after(const FrameInfo& input, const Frame& target, Draw draw) {
    if (!needs_conversion(input, target.info)) return draw(target);
    const Frame staged{*staging_, staged_info(input, target.info)};
    draw(staged);
    run(staged, target);
  }

 private:
  static FrameInfo staged_info(const FrameInfo& input, const FrameInfo& output);

  LateLauncher<kernel::Convert> convert_;
  LateLauncher<kernel::ConvertDeep> convert_deep_;
  Scratch<> staging_;
};

/// Copies a frame's samples to another layout of the same format.
class Copier {
 public:
  struct Settings {};

  explicit Copier(Engine& engine);

  void run(const Frame& source, const Frame& target, Settings = {});
  /// One grid's elements.
  void run(const Buffer& source, const kernel::SampleGrid& from, const Buffer& target,
           const kernel::SampleGrid& to);

 private:
  Launcher<kernel::CopyPlane> copy_plane_;
};

/// Gives a deep target its source's alpha at full depth, after a filter that works on 8 bits.
class DeepAlphaCopier {
 public:
  explicit DeepAlphaCopier(Engine& engine);

  /// Both do nothing unless the two have such an alpha.
  void build_for(const FrameInfo& input, const FrameInfo& output);
  void run(const Frame& source, const Frame& target);

 private:
  static bool is_needed(const FrameInfo& input, const FrameInfo& output);

  LateLauncher<kernel::CopyDeepAlpha> copy_deep_alpha_;
};

}  // namespace gpufilters
