#pragma once

#include "filters/blobs/labeller.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

struct BlobSettings : BlobLimits {
  int threshold = 127;
  bool invert = false;
};

/// Finds the connected areas of luma that are above a threshold.
class Blobs {
 public:
  using Settings = BlobSettings;

  explicit Blobs(Engine& engine) : plant_levels_(engine), labeller_(engine) {}

  static Needs needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& /*settings*/) {
    return {.treatment = Treatment::Inspected, .may_copy = true, .fields = FieldUse::AsStored};
  }
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
               const Settings& settings) {
    labeller_.reserve(workspace, {input.width, input.height}, settings);
  }
  void run(const Job& job, const Settings& settings) {
    const LevelSource levels = levels_of(job.source.info.as_progressive(), Weights::Luma);
    const kernel::BlockGrid& grid = labeller_.grid();
    plant_levels_.across({grid.columns, grid.rows}, {32, 4},
                         {.source = job.source.buffer,
                          .from = levels.layout,
                          .weighing = levels.weighing,
                          .threshold = settings.threshold,
                          .inverts = settings.invert,
                          .blocks = *labeller_.blocks,
                          .labels = *labeller_.labels,
                          .areas = *labeller_.areas,
                          .orders = *labeller_.orders,
                          .grid = grid});
    labeller_.run();
  }
  /// Once that run is done, and before the next.
  [[nodiscard]] FoundBlobs found() const { return labeller_.found(); }

 private:
  Launcher<kernel::PlantLevels> plant_levels_;
  Labeller labeller_;
};

}  // namespace gpufilters
