#pragma once

#include "filters/scale/batch.hpp"
#include "filters/tensor/settings.hpp"

namespace gpufilters {

/// Scales boxes straight into a batch. They are new with each frame, and tables of their weights would take
/// the host many times as long as the GPU takes for all the work.
class BoxCutter {
 public:
  explicit BoxCutter(Engine& engine);

  /// Bilinear scaling of opaque 8-bit frames, in the GPU's shape.
  [[nodiscard]] bool takes(std::span<const FrameInfo> frames, const TensorSettings& settings) const;

  void start();
  /// `box` is the part of frame number `frame`, and `matrix` takes samples with 8 bits after the point.
  void add(int frame, const FrameInfo& box, const Fitting& fitting, bool antialias,
           const kernel::DeepMatrix& matrix);
  /// For each `run`, before any work is open.
  void bind(std::span<const Buffer* const> buffers);
  void run(const kernel::TensorLayout& layout, const Buffer& target);

 private:
  Workspace workspace_;
  Launcher<kernel::CutBoxes> cut_boxes_;
  bool has_one_address_space_;
  std::vector<kernel::TensorBox> boxes_;
  std::vector<int> frame_of_box_;
  std::vector<const Buffer*> buffers_;
  Table table_;
};

}  // namespace gpufilters
