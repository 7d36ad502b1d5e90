#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

/// Converts between formats. A kernel is built only where it may be needed, since that is a third of a simple
/// filter's start on a CPU.
class Converter {
 public:
  explicit Converter(Engine& engine) : convert_(engine), convert_deep_(engine) {}

  /// For `run` from this format to any.
  void build(const Format& from) { from.is_deep() ? convert_deep_.build() : convert_.build(); }
  /// For `run` between these two, if they differ.
  void build_for(const FrameInfo& input, const FrameInfo& output) {
    if (needs_conversion(input, output)) build(*input.format);
  }
  void run(const Frame& source, const Frame& target);

 private:
  LateLauncher<kernel::Convert> convert_;
  LateLauncher<kernel::ConvertDeep> convert_deep_;
};

/// Copies a frame's samples to another layout of the same format.
class Copier {
 public:
  explicit Copier(Engine& engine) : copy_plane_(engine) {}

  void run(const Frame& source, const Frame& target);
  /// One grid's elements.
  void run(const Buffer& source, const kernel::SampleGrid& from, const Buffer& target,
           const kernel::SampleGrid& to);

 private:
  Launcher<kernel::CopyPlane> copy_plane_;
};

/// Gives a deep target its source's alpha at full depth, after a filter that works on 8 bits.
class DeepAlphaCopier {
 public:
  explicit DeepAlphaCopier(Engine& engine) : copy_deep_alpha_(engine) {}

  /// Both do nothing unless the two have such an alpha.
  void build_for(const FrameInfo& input, const FrameInfo& output);
  void run(const Frame& source, const Frame& target);

 private:
  static bool is_needed(const FrameInfo& input, const FrameInfo& output);

  LateLauncher<kernel::CopyDeepAlpha> copy_deep_alpha_;
};

}  // namespace gpufilters
