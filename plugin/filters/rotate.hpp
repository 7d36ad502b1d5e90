#pragma once

#include "filters/flip.hpp"
#include "filters/rotation.hpp"

namespace gpufilters {

/// Turns a frame by any angle in its own format, and then converts.
class Rotate {
 public:
  using Settings = RotateSettings;

  explicit Rotate(Engine& engine);

  void configure(const FrameInfo& input, const FrameInfo& output);
  /// The target has the size that Rotation::of gives. Where the device has no image for a plane, the plane is
  /// sampled from its buffer.
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  struct ImageKernels {
    explicit ImageKernels(Engine& engine);

    Launcher<kernel::FillImage> fill_image;
    Launcher<kernel::RotateBilinear> rotate_bilinear;
    Launcher<kernel::RotatePairs> rotate_pairs;
    Launcher<kernel::RotateImage> rotate_image;
  };

  /// An image for one grid, and, if it lies over a buffer, room to lay the grid out as it needs.
  struct ImageOfGrid {
    std::unique_ptr<Image> image;
    std::shared_ptr<Buffer> rows;
    int element_bytes = 0;
  };

  ImageOfGrid make_image(const kernel::SampleGrid& grid, int sample_bytes);
  const Image& load_image(ImageOfGrid& image, const Buffer& source, const kernel::SampleGrid& grid,
                          int sample_type);
  void resample(const Frame& source, const Frame& target, const Affine& map, const Settings& settings);
  /// False if the frames or the settings do not suit it.
  bool resample_pairs(const Frame& source, const Frame& target, const Affine& map, const Settings& settings);
  [[nodiscard]] Extent image_threads(const kernel::SampleGrid& target) const;

  Engine& engine_;
  Flip flip_;
  Launcher<kernel::RotateBuffer> rotate_buffer_;
  std::optional<ImageKernels> sampling_;  ///< On a device with images.
  std::vector<ImageOfGrid> images_;
  std::array<ImageOfGrid, 2> pair_images_;  ///< Packed 4:2:2, as pixels and as pairs of them.
};

}  // namespace gpufilters
