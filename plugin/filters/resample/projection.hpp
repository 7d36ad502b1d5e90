// From a SourceMap to the numbers that kernels/resample/positions.h follows.
#pragma once

#include "filters/common/table.hpp"
#include "filters/resample/source_map.hpp"
#include "kernel_arguments.hpp"

namespace gpufilters {

/// A lens's radial factors, on the device.
class LensTable {
 public:
  explicit LensTable(Engine& engine) : factors_(engine) {}

  /// For a map with a lens. It works the table out only if that differs from the last.
  void reserve(Workspace& workspace, const CurvedMap& map, const FrameInfo& source);

  /// Null until it is reserved.
  [[nodiscard]] const Buffer* factors() const { return factors_.exists() ? &*factors_ : nullptr; }
  /// The radius that is 1 in the table, so that a long lens uses as much of it as a wide one.
  [[nodiscard]] double unit() const { return key_.value().second; }
  /// In those units.
  [[nodiscard]] double last_square() const { return last_square_; }

 private:
  Table factors_;
  std::optional<std::pair<Lens, double>> key_;
  double last_square_ = 0;
};

/// Sets the projections and the warping for the target's luma or chroma samples. `how` has its taps.
void set_map(kernel::Resampling& how, const SourceMap& map, const FrameInfo& target, bool is_chroma,
             const LensTable& lens_table);

}  // namespace gpufilters
