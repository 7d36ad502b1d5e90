#pragma once

#include "filters/common/launcher.hpp"
#include "filters/common/table.hpp"
#include "filters/scale/plan.hpp"

namespace gpufilters {

/// For a kernel's SOURCES.
using SourceSlots = std::array<const Buffer*, 16>;

/// With CUDA, a kernel reaches any number of buffers by this.
std::uint64_t distance_between(const Buffer& from, const Buffer& to);

/// Scales many progressive pictures at once. CUDA takes one launch for those with alpha and one for the
/// others. OpenCL takes those for each 16 buffers.
class ScaleBatch {
 public:
  explicit ScaleBatch(Engine& engine);

  void start();
  /// Null if such a picture needs a Scale of its own. It lasts until the next `start`.
  const ScalePlan* plan_for(const ScaleTask& task);
  /// `source` is the number of its buffer. `picture` lies in the frame, or else in the atlas, as one with
  /// alpha must.
  void add(const ScalePlan& plan, int source, const FrameInfo& input, const FrameInfo& picture,
           bool is_in_frame);
  /// After the last of those.
  void finish(Workspace& workspace);
  /// For each `run`, before any work is open.
  void bind(Workspace& workspace, std::span<const Buffer* const> buffers);
  void run(const Buffer& atlas, const Buffer& frame);

 private:
  struct Planned {
    std::unique_ptr<ScalePlan> plan;
    int tables = 0;  ///< Where its own begin.
    bool is_used = true;
  };
  struct Launch {
    bool has_alpha;
    std::vector<int> sources{};
    std::vector<int> source_of_plane{};  ///< Or -1, if that has a slot.
    SourceSlots slots{};
    std::vector<kernel::BatchedPlane> planes{};
    int first = 0;
    int groups = 0;
  };

  void share_out(Launch& launch) const;

  Launcher<kernel::BatchOpaque> batch_opaque_;
  Launcher<kernel::BatchWithAlpha> batch_with_alpha_;
  bool has_one_address_space_;
  std::vector<Planned> plans_;
  std::vector<int> weights_;
  bool has_new_weights_ = false;
  std::vector<Launch> launches_;
  std::vector<kernel::BatchedPlane> planes_;  ///< Those of all launches.
  Table weights_table_;
  Table planes_table_;
};

}  // namespace gpufilters
