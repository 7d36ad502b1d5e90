#pragma once

#include "filters/common/converter.hpp"
#include "filters/common/filter.hpp"
#include "filters/common/layout.hpp"
#include "video/direction.hpp"

namespace gpufilters {

struct FlipSettings {
  Direction direction = Direction::Horizontal;
};

/// Moves samples in one of eight directions, and then converts.
class Flip {
 public:
  using Settings = FlipSettings;

  explicit Flip(Engine& engine);

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// `source` may be `target` if the direction does not transpose.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  Converter& converter() { return converter_; }

 private:
  void move_planes(const Frame& source, const Frame& target, Reflections reflections);

  Launcher<kernel::Mirror> mirror_;
  Launcher<kernel::MirrorApart> mirror_apart_;
  Launcher<kernel::Turn> turn_;
  Converter converter_;
};

}  // namespace gpufilters
