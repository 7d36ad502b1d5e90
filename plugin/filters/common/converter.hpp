#pragma once

#include "filters/common/color.hpp"
#include "filters/common/relighter.hpp"

namespace gpufilters {

/// Converts between formats. A kernel is built only where it may be needed, since that is a third of a simple
/// filter's start on a CPU.
class Converter {
 public:
  explicit Converter(Engine& engine) : convert_(engine), convert_deep_(engine), relighter_(engine) {}

  /// For `run` from this format to any.
  void build(const Format& from) { from.is_deep() ? convert_deep_.build() : convert_.build(); }
  /// For `run` between these two, if they differ. It serves one change of light at a time.
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output) {
    if (input.color.light.differs_from(output.color.light))
      return relighter_.reserve(workspace, input.color.light, output.color.light);
    if (needs_conversion(input, output)) build(*input.format);
  }
  /// Two interlaced frames have regular fields. An adjustment goes with no change of light.
  void run(const Frame& source, const Frame& target, const Adjustment& adjust = {});

 private:
  void run_on_picture(const Frame& source, const Frame& target, const Adjustment& adjust);

  LateLauncher<kernel::Convert> convert_;
  LateLauncher<kernel::ConvertDeep> convert_deep_;
  Relighter relighter_;
};

/// Copies a frame's samples to another layout of the same format.
class Copier {
 public:
  explicit Copier(Engine& engine) : copy_plane_(engine) {}

  void run(const Frame& source, const Frame& target);
  /// For interlaced frames, whose fields need not be regular. A field's last chroma row serves for one that
  /// it lacks.
  void run_by_fields(const Frame& source, const Frame& target);
  /// One grid's elements.
  void run(const Buffer& source, const kernel::SampleGrid& from, const Buffer& target,
           const kernel::SampleGrid& to);

 private:
  Launcher<kernel::CopyPlane> copy_plane_;
};

/// Gives a target its deep source's alpha at full depth, after a filter that has left it out.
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
