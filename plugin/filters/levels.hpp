#pragma once

#include "filters/common/counter.hpp"
#include "filters/gray.hpp"
#include "filters/levels/tile_equalizer.hpp"

namespace gpufilters {

enum class LevelsMethod { Stretch, Manual, Equalize, Clahe };

/// In a format's own sample values.
struct Ends {
  int black = -1;
  int white = -1;

  bool operator==(const Ends&) const = default;
};

struct LevelsSettings {
  [[nodiscard]] bool equalizes() const { return method >= LevelsMethod::Equalize; }
  /// Whether each frame of this format has ends of its own.
  [[nodiscard]] bool finds_ends(const Format& format) const {
    return method == LevelsMethod::Stretch || (equalizes() && format.is_deep());
  }
  /// The ends of any other frame.
  [[nodiscard]] Ends fixed_ends(const FrameInfo& frame) const;

  LevelsMethod method = LevelsMethod::Stretch;
  Ends ends{};        ///< -1 is the format's own.
  double clip = 0.5;  ///< In percent, below 50.
  double gamma = 1;
  double smoothing = 0;
  double clip_limit = 2;
  int tiles = 8;
};

/// Sets contrast at the input's own depth.
class Levels {
 public:
  using Settings = LevelsSettings;

  explicit Levels(Engine& engine);

  static Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings);
  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  /// Its state is the frame's ends.
  void run(const Job& job, const Settings& settings);

  /// The ends of the latest run, once its frame is done.
  std::function<Ends()> fetch_ends();

 private:
  void shape_curve(const Job& job, const Settings& settings);
  void equalize(const Frame& source, const Frame& target, const Settings& settings);
  void equalize_plane(const Frame& source, const Frame& target, const Settings& settings);
  /// `levels` is room for 8 bits of each pixel's luma.
  void equalize_deep(const Frame& source, const Frame& levels, const Frame& target, const Settings& settings);
  void shape_equalizer(const Frame& source, bool is_fine);
  void map_plane(const Frame& source, const Frame& target, int plane, const Buffer& table);
  void map_deep(const Frame& source, const Frame& target, bool has_curve, bool has_planes);

  Engine& engine_;
  Launcher<kernel::ShapeCurve> shape_curve_;
  Launcher<kernel::ShapeEqualizer> shape_equalizer_;
  Launcher<kernel::MapBytes> map_bytes_;
  LateLauncher<kernel::CountDeep> count_deep_;
  LateLauncher<kernel::MapDeep> map_deep_;
  LateLauncher<kernel::EqualizeDeep> equalize_deep_;
  Counter counter_;
  TileEqualizer tile_equalizer_;
  std::optional<Gray> gray_;  ///< For formats whose luma is no plane of theirs.

  Scratch<> curve_;
  Scratch<> equalizer_;
  Scratch<> deep_totals_;
  const Buffer* latest_ends_ = nullptr;
  Readback<kernel::Ends> readback_;
  Scratch<> levels_before_;
  Scratch<> levels_after_;
};

}  // namespace gpufilters
