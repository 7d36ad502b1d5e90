#include "filters/common/launcher.hpp"

#include <algorithm>

namespace gpufilters {

Extent GridFitter::fitted(Extent group_size) const {
  if (has_cpu_shape()) return {1, 1};
  while (group_size.x * group_size.y > max_group_size())
    (group_size.y > 1 ? group_size.y : group_size.x) /= 2;
  return group_size;
}

Grid GridFitter::grid_over_patches(const FrameInfo& frame) const {
  const int rows = has_cpu_shape() ? kernel::CPU_ROWS : kernel::GPU_ROWS;
  return grid_across({spans(frame.width), divide_up(frame.height, rows)}, {32, 4});
}

Grid GridFitter::grid_across(Extent threads, Extent group_size) const {
  const Extent size = fitted(group_size);
  return {{has_cpu_shape() ? 1 : divide_up(threads.x, size.x), divide_up(threads.y, size.y)}, size};
}

Grid GridFitter::grid_filling_device(int useful, int group_size) const {
  constexpr int kThreadsPerUnit = 768;
  const Extent size = fitted({group_size, 1});
  const int per_unit = has_cpu_shape() ? 8 : std::max(kThreadsPerUnit / size.x, 1);
  return {{std::clamp(useful, 1, compute_units() * per_unit), 1}, size};
}

}  // namespace gpufilters
