#pragma once

#include "filters/common/filter.hpp"
#include "filters/common/layout.hpp"
#include "video/direction.hpp"

namespace gpufilters {

struct FlipSettings {
  Direction direction = Direction::Horizontal;
};

/// Moves samples in one of eight directions.
class Flip {
 public:
  using Settings = FlipSettings;

  explicit Flip(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Launcher<kernel::Mirror> mirror_;
  Launcher<kernel::MirrorApart> mirror_apart_;
  Launcher<kernel::Turn> turn_;
};

}  // namespace gpufilters
