#pragma once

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
  /// An image for one of the input's grids, and room to lay the grid out as the image needs it.
  struct ImageOfGrid {
    std::unique_ptr<Image> image;
    std::shared_ptr<Buffer> packed;
    int element_bytes = 0;
  };

  ImageOfGrid make_image(const kernel::SampleGrid& grid, int sample_bytes);
  void load_image(ImageOfGrid& image, const Buffer& source, const kernel::SampleGrid& grid, int sample_type);
  void resample(const Frame& source, const Frame& target, const Affine& map, const Settings& settings);

  Engine& engine_;
  Flip flip_;
  Launcher rotate_buffer_;
  std::optional<Launcher> rotate_image_;  ///< These two only on a device with images.
  std::optional<Launcher> pack_for_image_;
  std::vector<ImageOfGrid> images_;
};

}  // namespace gpufilters
