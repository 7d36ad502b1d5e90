#pragma once

#include "filters/common/filter.hpp"

namespace gpufilters {

struct Blob {
  Rectangle box;
  unsigned area = 0;
  Point centre;
};

struct FoundBlobs {
  unsigned count = 0;        ///< Also of those that are not kept.
  std::vector<Blob> kept{};  ///< The largest first, and equal ones by their first pixel.
};

enum class Connectivity { Four = 4, Eight = 8 };

struct BlobLimits {
  Connectivity connectivity = Connectivity::Eight;
  int min_area = 16;
  int max_area = 0;  ///< 0 is no limit.
  int max_regions = 256;
};

/// Finds the connected areas of a binary picture, which another kernel has planted: see labelling/blocks.h.
class Labeller {
 public:
  explicit Labeller(Engine& engine);

  void reserve(Workspace& workspace, Extent size, const BlobLimits& limits);
  void run();
  /// Once that run is done, and before the next.
  [[nodiscard]] FoundBlobs found() const;

  // For the kernel that plants.
  [[nodiscard]] const kernel::BlockGrid& grid() const { return grid_; }
  Scratch<> blocks;
  Scratch<> labels;
  Scratch<> areas;
  Scratch<> orders;

 private:
  [[nodiscard]] int room() const;

  Engine& engine_;
  Launcher<kernel::JoinBlocks> join_blocks_;
  Launcher<kernel::SumAreas> sum_areas_;
  Launcher<kernel::ListAreas> list_areas_;
  Launcher<kernel::ChooseAreas> choose_areas_;
  Launcher<kernel::MeasureAreas> measure_areas_;
  kernel::BlockGrid grid_{};
  BlobLimits limits_;
  Scratch<> keys_;
  Scratch<> roots_;
  Scratch<> results_;
  Scratch<HostBuffer> fetched_;
};

}  // namespace gpufilters
