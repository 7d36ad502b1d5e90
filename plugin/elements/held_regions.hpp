#pragma once

#include <map>

#include "elements/base/regions.hpp"
#include "elements/frame_times.hpp"

namespace gpufilters {

/// Remembers where regions have been, so that a detector's misses show nothing.
class HeldRegions {
 public:
  /// Adds a frame's regions, and forgets those that were last seen more than `hold` seconds before it.
  void add(GstClockTime time, const Geometry& frame, const std::vector<Rectangle>& regions, double hold);
  /// The newest first.
  [[nodiscard]] std::vector<Rectangle> all() const;

 private:
  using Key = std::array<int, 4>;

  void rescale(const Geometry& frame);
  void see(const Rectangle& region, double when);

  FrameClock clock_;
  double now_ = 0;
  Geometry frame_;
  std::map<Key, double> last_seen_;
};

}  // namespace gpufilters
