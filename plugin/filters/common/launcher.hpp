#pragma once

#include <optional>

#include "device/engine.hpp"
#include "kernel_arguments.hpp"
#include "video/frame.hpp"

namespace gpufilters {

using Frame = FrameIn<Buffer>;

/// A GPU's threads for `pixels` columns, at SPAN columns each.
inline int spans(int pixels) { return divide_up(pixels, kernel::GPU_SPAN); }

/// The grids that match the loops in kernels/common, for one kernel. Group sizes are wishes for a GPU: they
/// shrink to what the device allows, and to one thread in the CPU shape.
class GridFitter {
 public:
  [[nodiscard]] bool has_cpu_shape() const { return engine_.device().info().shape == Shape::Cpu; }
  /// The kernels' SPAN.
  [[nodiscard]] int span() const { return has_cpu_shape() ? kernel::CPU_SPAN : kernel::GPU_SPAN; }
  [[nodiscard]] int compute_units() const { return engine_.device().info().compute_units; }
  [[nodiscard]] int max_group_size() const { return handle().max_group_size(); }
  [[nodiscard]] Extent fitted(Extent group_size) const;
  [[nodiscard]] Queue& queue() const { return engine_.queue(); }

 protected:
  GridFitter(Engine& engine, FamilyKernels::Entry kernel)
      : engine_(engine), kernel_(engine.family_kernels().add(std::move(kernel))) {}

  [[nodiscard]] Grid grid_over_patches(const FrameInfo& frame) const;
  [[nodiscard]] Grid grid_across(Extent threads, Extent group_size) const;
  [[nodiscard]] Grid grid_filling_device(int useful, int group_size) const;

  [[nodiscard]] Kernel& handle() const { return engine_.family_kernels().built(*kernel_); }

 private:
  Engine& engine_;
  std::shared_ptr<FamilyKernels::Entry> kernel_;
};

/// Launches one kernel, which is compiled once this is made and its family of formats is known. `Arguments`
/// is its structure in namespace kernel: FindRange for `find_range`.
template <typename Arguments>
class Launcher : public GridFitter {
  static_assert(sizeof(Arguments) <= kMostArgumentBytes);

 public:
  explicit Launcher(Engine& engine, const Program& program = Arguments::kProgram)
      : GridFitter(engine, {program, Arguments::kName, Arguments::kSizes}) {}

  /// For FOR_EACH_PATCH.
  void over_patches(const FrameInfo& frame, const Arguments& arguments) {
    launch(grid_over_patches(frame), arguments);
  }
  /// For FOR_EACH_DEEP_SPAN.
  void over_deep_spans(const FrameInfo& frame, const Arguments& arguments) {
    across({spans(frame.width), divide_up(frame.height, 2)}, {32, 4}, arguments);
  }
  /// For FOR_EACH_ACROSS: `threads.y` rows of `threads.x` threads on a GPU.
  void across(Extent threads, Extent group_size, const Arguments& arguments) {
    launch(grid_across(threads, group_size), arguments);
  }
  /// For FOR_EACH_IN_GROUP.
  void in_groups(Extent groups, int group_size, const Arguments& arguments) {
    launch({groups, fitted({group_size, 1})}, arguments);
  }
  /// For area_of_group.
  void over_tiles(const kernel::Tiling& tiling, const Arguments& arguments) {
    const kernel::Area& part = tiling.part;
    in_groups({divide_up(part.right - part.left, tiling.tile_width),
               divide_up(part.bottom - part.top, tiling.tile_height)},
              kernel::TILE_THREADS, arguments);
  }
  /// For kernels whose groups share any amount of work: enough to fill the device, but no more than `useful`.
  void filling_device(int useful, int group_size, const Arguments& arguments) {
    launch(grid_filling_device(useful, group_size), arguments);
  }

 private:
  void launch(const Grid& grid, const Arguments& arguments) { arguments.launch(queue(), handle(), grid); }
};

/// A kernel that only some formats need, and that the others should not wait for.
template <typename Arguments>
class LateLauncher {
 public:
  explicit LateLauncher(Engine& engine) : engine_(engine) {}

  void build() {
    if (!launcher_) launcher_.emplace(engine_);
  }
  Launcher<Arguments>& operator*() { return launcher_.value(); }
  Launcher<Arguments>* operator->() { return &launcher_.value(); }

 private:
  Engine& engine_;
  std::optional<Launcher<Arguments>> launcher_;
};

}  // namespace gpufilters
