#include "filters/common/launcher.hpp"

#include <algorithm>

#include "filters/common/kernel_arguments.hpp"

namespace gpufilters {

Launcher::Launcher(Engine& engine, std::string_view program, const char* kernel)
    : queue_(engine.queue()),
      device_(engine.device().info()),
      kernel_(engine.device().create_kernel(embedded_program(program), kernel)) {}

Extent Launcher::fitted(Extent group_size) const {
  if (has_cpu_shape()) return {1, 1};
  while (group_size.x * group_size.y > max_group_size())
    (group_size.y > 1 ? group_size.y : group_size.x) /= 2;
  return group_size;
}

void Launcher::over_patches(const FrameInfo& frame, Arguments arguments) {
  const int rows = has_cpu_shape() ? kernel::CPU_ROWS : kernel::GPU_ROWS;
  across({spans(frame.width), divide_up(frame.height, rows)}, {32, 4}, arguments);
}

void Launcher::across(Extent threads, Extent group_size, Arguments arguments) {
  const Extent size = fitted(group_size);
  const Extent groups = {has_cpu_shape() ? 1 : divide_up(threads.x, size.x), divide_up(threads.y, size.y)};
  queue_.launch(*kernel_, {groups, size}, arguments);
}

void Launcher::in_groups(Extent groups, int group_size, Arguments arguments) {
  queue_.launch(*kernel_, {groups, fitted({group_size, 1})}, arguments);
}

void Launcher::filling_device(int useful, int group_size, Arguments arguments) {
  constexpr int kThreadsPerUnit = 768;
  const int per_unit = has_cpu_shape() ? 8 : std::max(kThreadsPerUnit / fitted({group_size, 1}).x, 1);
  in_groups({std::clamp(useful, 1, device_.compute_units * per_unit), 1}, group_size, arguments);
}

int spans(int pixels) { return divide_up(pixels, kernel::GPU_SPAN); }

}  // namespace gpufilters
