#pragma once

#include "filters/common/layout.hpp"
#include "filters/common/translucency.hpp"
#include "filters/resample/projection.hpp"
#include "filters/resample/sampled_plane.hpp"
#include "filters/resample/sampling.hpp"

namespace gpufilters {

struct ResamplerSettings {
  SourceMap map;
  SamplingSettings sampling{};
};

/// Resamples a frame along a map into another of the same format, for gpurotate and gpuwarp.
class Resampler {
 public:
  using Settings = ResamplerSettings;

  explicit Resampler(Engine& engine);

  /// For frames of this format, whichever settings the filter has.
  void reserve_for(Workspace& workspace, const Format& format);
  /// Of the map, only a lens matters.
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// Where the device has no image for a plane, the plane is sampled from its buffer.
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  struct ImageKernels {
    explicit ImageKernels(Engine& engine);

    Launcher<kernel::FillImage> fill_image;
    Launcher<kernel::SampleImage> sample_image;
  };
  struct BilinearKernels {
    explicit BilinearKernels(Engine& engine);

    Launcher<kernel::SampleBilinear> sample_bilinear;
    Launcher<kernel::SampleWithAlpha> sample_with_alpha;
    Launcher<kernel::SamplePairs> sample_pairs;
  };

  [[nodiscard]] bool wants_image(const Settings& settings) const;
  [[nodiscard]] kernel::Resampling resampling(const FrameInfo& source, const FrameInfo& target,
                                              const ComponentGrid& grid, const Settings& settings) const;
  /// `image` is null for the buffer.
  void resample_grid(const Buffer& source, const kernel::SampleGrid& from, SampledPlane* image,
                     const Buffer& target, const kernel::SampleGrid& to, const kernel::Resampling& how);
  /// False if the frames or the settings do not suit it.
  bool resample_pairs(const Frame& source, const Frame& target, const Settings& settings);
  void weigh_by_alpha_apart(const Frame& source, const Frame& target, const Settings& settings);

  Engine& engine_;
  Launcher<kernel::ResampleBuffer> resample_buffer_;
  std::optional<ImageKernels> sampling_;     ///< On a device with images.
  std::optional<BilinearKernels> bilinear_;  ///< On such a device in the GPU shape.
  LateLauncher<kernel::WeighGrid> weigh_grid_;
  Translucency translucency_;
  LensTable lens_table_;
  std::array<SampledPlane, 4> planes_;  ///< One for each grid.
  SampledPlane packed_pixels_;          ///< Packed 4:2:2, as pixels and as pairs of them.
  SampledPlane packed_pairs_;
};

}  // namespace gpufilters
