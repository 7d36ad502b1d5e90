#pragma once

#include "filters/common/filter.hpp"
#include "filters/common/relighter.hpp"
#include "filters/scale/plan.hpp"
#include "filters/scale/weighting.hpp"

namespace gpufilters {

struct ScaleSettings {
  ScaleMethod method = ScaleMethod::Bilinear;
  bool antialias = true;
  Fit fit = Fit::Pad;
  std::uint32_t fill_color = 0xff000000;
};

/// Resamples each plane to the target's resolution, and then converts.
class Scale {
 public:
  using Settings = ScaleSettings;

  explicit Scale(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// In its place for any fitting, even one that moves no pixel.
  void reserve_for(Workspace& workspace, const ScaleTask& task);
  /// The kernels that either needs for such formats.
  void build(Workspace& workspace, const FrameInfo& input, const FrameInfo& output);
  /// The picture lies where `reserve` has put it. A source is scaled field by field unless its scan is
  /// progressive.
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  void resample(const Frame& source, const Frame& picture);
  void pick(const Frame& source, const Frame& picture, std::span<const kernel::Picking> pickings);
  template <typename Arguments>
  void scale_in_tiles(Launcher<Arguments>& launcher, const Frame& source, const Frame& picture,
                      kernel::Scaling scaling);
  void shrink(const Frame& source, const Frame& picture, const kernel::Scaling& scaling);
  void fill_bars(const Frame& target, const Rectangle& picture, std::uint32_t color);

  Launcher<kernel::ScaleTiles> scale_tiles_;
  Launcher<kernel::ShrinkDown> shrink_down_;
  Launcher<kernel::ShrinkAcross> shrink_across_;
  Launcher<kernel::PickNearest> pick_nearest_;
  Launcher<kernel::FillBars> fill_bars_;
  std::optional<Launcher<kernel::ScaleByTwoTaps>> scale_by_two_taps_;  ///< In the GPU shape.
  LateLauncher<kernel::ConvertPicture> convert_picture_;
  LateLauncher<kernel::ScaleWithAlpha> scale_with_alpha_;
  ScaleWeighting weighting_;
  Relighter relighter_;

  std::unique_ptr<const ScalePlan> plan_;
  Table tables_;
  Scratch<> staged_;
  Scratch<> cells_;
};

}  // namespace gpufilters
