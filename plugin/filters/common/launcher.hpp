#pragma once

#include "device/engine.hpp"
#include "filters/common/frame.hpp"

namespace gpufilters {

/// One kernel, and the launches that match the loops in kernels/common. Group sizes are wishes for a GPU:
/// they shrink to what the device allows, and to one thread in the CPU shape.
class Launcher {
 public:
  using Arguments = std::initializer_list<Argument>;

  Launcher(Engine& engine, std::string_view program, const char* kernel);

  [[nodiscard]] bool has_cpu_shape() const { return device_.shape == Shape::Cpu; }
  [[nodiscard]] int max_group_size() const { return kernel_->max_group_size(); }

  [[nodiscard]] Extent fitted(Extent group_size) const;

  /// For FOR_EACH_PATCH.
  void over_patches(const FrameInfo& frame, Arguments arguments);
  /// For FOR_EACH_ACROSS: `threads.y` rows of `threads.x` threads on a GPU.
  void across(Extent threads, Extent group_size, Arguments arguments);
  /// For FOR_EACH_IN_GROUP.
  void in_groups(Extent groups, int group_size, Arguments arguments);
  /// For kernels whose groups share any amount of work: enough to fill the device, but no more than `useful`.
  void filling_device(int useful, int group_size, Arguments arguments);

 private:
  Queue& queue_;
  const DeviceInfo& device_;
  std::unique_ptr<Kernel> kernel_;
};

/// A GPU's threads for `pixels` columns, at SPAN columns each.
int spans(int pixels);

}  // namespace gpufilters
