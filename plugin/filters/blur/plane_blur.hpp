#pragma once

#include "filters/blur/region_mask.hpp"
#include "filters/blur/settings.hpp"
#include "filters/common/gaussian.hpp"

namespace gpufilters {

struct PlaneToBlur {
  PlanePair rows;
  std::string_view components;  ///< A letter for each channel, or `-` for one that is not used.
  Extent shift;                 ///< Log2 of the subsampling.
};

/// Blurs planes of interleaved samples, each with a window scaled to its subsampling.
class PlaneBlur {
 public:
  explicit PlaneBlur(Engine& engine);

  /// Whether the settings leave such a plane as it is.
  static bool keeps(const PlaneToBlur& plane, const BlurSettings& settings);

  void reserve(Workspace& workspace, const FrameInfo& frame, std::span<const PlaneToBlur> planes,
               const BlurSettings& settings);
  /// Once for each frame, before its planes. False if it has no pixel to filter.
  bool begin_frame(const BlurSettings& settings, const gpufilters::Job& job);
  /// `frame` tells what the samples mean. With Where::Inside, `source` may be `target`.
  void run(const Buffer& source, const Buffer& target, const FrameInfo& frame, const PlaneToBlur& plane,
           const BlurSettings& settings);

 private:
  /// One plane's launch, but for its tiles.
  struct Job {
    const Buffer& source;
    const Buffer& target;
    PlaneToBlur plane;
    const BlurSettings& settings;
    kernel::BlurPlane described;
  };

  /// The part of the plane that has pixels to filter, from the corner of a tile.
  [[nodiscard]] kernel::Area busy_part(const PlaneToBlur& plane) const;
  /// Whether a box is taken as a Gaussian whose weights are all 1.
  [[nodiscard]] bool is_small_box(const FrameInfo& frame, const BlurSettings& settings) const;
  template <typename Arguments>
  void weigh_window(Launcher<Arguments>& launcher, Job& job);
  void box(Job& job);
  template <typename Arguments>
  void take_means(Launcher<Arguments>& launcher, const Job& job, kernel::Radii radii);
  void median(Job& job);
  void pixelate(Job& job);
  void sum_bands(const Job& job, const kernel::Bands& bands, int first, int count);

  Launcher<kernel::BlurGaussian> blur_gaussian_;
  Launcher<kernel::BlurBox> blur_box_;
  Launcher<kernel::BlurMedian> blur_median_;
  Launcher<kernel::Pixelate> pixelate_;
  Launcher<kernel::SumBands> sum_bands_;
  Launcher<kernel::Amend> amend_;
  // Only the GPU shape has these three.
  std::optional<Launcher<kernel::BlurSmallBox>> blur_small_box_;
  std::optional<Launcher<kernel::BlurPixelBox>> blur_pixel_box_;
  std::optional<Launcher<kernel::BlurLargeMedian>> blur_large_median_;
  GaussianTable gaussian_table_;
  RegionMask mask_;
  Scratch<> band_sums_;
  Scratch<> filtered_;  ///< A plane on its way back into its own place.
};

}  // namespace gpufilters
