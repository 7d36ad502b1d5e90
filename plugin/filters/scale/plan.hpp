// What the host works out for one scaling, before it knows where the frames lie.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "filters/scale/tables.hpp"

namespace gpufilters {

/// All that a plan depends on.
struct ScaleTask {
  FrameInfo input;
  FrameInfo output;
  Fitting fitting;
  ScaleMethod method = ScaleMethod::Bilinear;
  bool antialias = true;

  bool operator==(const ScaleTask&) const = default;
};

struct ScalePlan {
  /// Where in the tables a frame's numbers are.
  struct Recipe {
    kernel::Scaling scaling{};
    int row_pairs = 0;
    std::vector<kernel::Picking> pickings;  ///< Instead, for each grid.
  };

  /// Only if it `may_pick` has `nearest` tables of its own kind.
  explicit ScalePlan(const ScaleTask& given, bool may_pick = true);
  ScalePlan(const ScalePlan&) = delete;
  ScalePlan& operator=(const ScalePlan&) = delete;

  [[nodiscard]] bool converts() const { return needs_conversion(task.input, task.output); }
  /// What is scaled into before a conversion: planes of 16 bits, so that only the last step rounds.
  [[nodiscard]] FrameInfo staged_as(const FrameInfo& output) const;
  [[nodiscard]] std::size_t scaled_bytes() const;
  [[nodiscard]] const Recipe& recipe_for(const FrameInfo& source) const {
    return recipes[source.scan == Scan::Progressive ? 0 : 1];
  }
  /// That recipe's scaling, between these two frames.
  [[nodiscard]] kernel::Scaling addressed(const FrameInfo& source, const FrameInfo& picture) const;

  ScaleTask task;
  Format staged_format;
  std::vector<std::string> runs;    ///< The components of each plane that is scaled.
  std::array<Recipe, 2> recipes{};  ///< For whole frames, and for fields.
  std::vector<int> tables;
};

/// Each run of letters is scaled together.
std::vector<std::string> channel_runs(const FrameInfo& input, const FrameInfo& output);

/// The bits of a stored word that hold samples.
int sample_mask_of(const Coding& coding);

/// The most that any plane has.
template <typename Measure>
int most_of_planes(const kernel::Scaling& scaling, Measure measure) {
  int found = 0;
  for (const kernel::ScaledPlane& plane : scaling.plane) {
    if (plane.width > 0) found = std::max<int>(found, std::invoke(measure, plane));
  }
  return found;
}

bool suits_tiles(const kernel::Scaling& scaling);

}  // namespace gpufilters
