#pragma once

#include "filters/common/filter.hpp"
#include "filters/common/table.hpp"

namespace gpufilters {

/// Converts transfer and primaries together with the format, and maps HDR's tones on the way to SDR.
class Relighter {
 public:
  explicit Relighter(Engine& engine) : relight_(engine), curves_(engine) {}

  /// It does nothing unless the two differ.
  void reserve(Workspace& workspace, const Light& from, const Light& to);

  /// The source's samples may have so many bits after their point.
  void run(const Frame& source, const Frame& target, int fraction_bits = 0);

 private:
  LateLauncher<kernel::Relight> relight_;
  Table curves_;
  std::pair<Light, Light> tabulated_;
  kernel::Relighting how_{};
};

}  // namespace gpufilters
