#pragma once

#include "filters/common/affine.hpp"
#include "filters/common/converter.hpp"
#include "filters/common/filter.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {

/// In the order of GstVideoOrientationMethod.
enum class Direction {
  Identity,
  Clockwise,
  Half,
  Counterclockwise,
  Horizontal,
  Vertical,
  Transpose,
  AntiTranspose
};

/// A direction as mirrors of the source, followed by an exchange of rows and columns.
struct Reflections {
  static Reflections of(Direction direction);

  bool reverse_columns;
  bool reverse_rows;
  bool transpose;
};

Geometry flipped(const Geometry& input, Direction direction);
Affine flip_target_to_source(const Geometry& input, Direction direction);

struct FlipSettings {
  Direction direction = Direction::Horizontal;
};

/// Moves samples in one of eight directions, and then converts.
class Flip {
 public:
  using Settings = FlipSettings;

  explicit Flip(Engine& engine);

  void configure(const FrameInfo& input, const FrameInfo& output) { converter_.configure(input, output); }
  /// `source` may be `target` if the direction does not transpose.
  void run(const Frame& source, const Frame& target, const Settings& settings);

  /// For filters that move samples in their own way.
  Converter& converter() { return converter_; }

 private:
  void move_planes(const Frame& source, const Frame& target, Reflections reflections);

  Launcher mirror_;
  Launcher turn_;
  Converter converter_;
};

}  // namespace gpufilters
