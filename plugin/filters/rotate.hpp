#pragma once

#include "filters/common/sampled_plane.hpp"
#include "filters/flip.hpp"
#include "filters/rotation.hpp"

namespace gpufilters {

/// Turns a frame by any angle in its own format, and then converts.
class Rotate {
 public:
  using Settings = RotateSettings;

  explicit Rotate(Engine& engine);

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// The target has the size that Rotation::of gives. Where the device has no image for a plane, the plane is
  /// sampled from its buffer.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  Converter& converter() { return flip_.converter(); }

 private:
  struct ImageKernels {
    explicit ImageKernels(Engine& engine);

    Launcher<kernel::FillImage> fill_image;
    Launcher<kernel::RotateBilinear> rotate_bilinear;
    Launcher<kernel::RotatePairs> rotate_pairs;
    Launcher<kernel::RotateImage> rotate_image;
  };

  [[nodiscard]] bool wants_image(const Settings& settings) const;
  void resample(const Frame& source, const Frame& target, const Affine& map, const Settings& settings);
  /// False if the frames or the settings do not suit it.
  bool resample_pairs(const Frame& source, const Frame& target, const Affine& map, const Settings& settings);

  Engine& engine_;
  Flip flip_;
  Launcher<kernel::RotateBuffer> rotate_buffer_;
  std::optional<ImageKernels> sampling_;  ///< On a device with images.
  std::array<SampledPlane, 4> planes_;    ///< One for each grid.
  SampledPlane packed_pixels_;            ///< Packed 4:2:2, as pixels and as pairs of them.
  SampledPlane packed_pairs_;
};

}  // namespace gpufilters
