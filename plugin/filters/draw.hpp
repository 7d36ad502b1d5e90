#pragma once

#include "filters/common/filter.hpp"
#include "filters/common/tile_lists.hpp"
#include "filters/draw/sheet.hpp"

namespace gpufilters {

/// All that is drawn on one frame. Later things cover earlier ones, and bitmaps cover boxes. Colours are
/// SDR's ARGB.
struct Drawing {
  struct Box {
    Rectangle area;
    int thickness;
    std::uint32_t color;
  };
  /// Coverage is shown in black or white, on an opaque ground.
  struct Placed {
    SharedBitmap bitmap;
    int x;
    int y;
    std::uint32_t ground = 0;
  };

  [[nodiscard]] bool is_empty() const { return boxes.empty() && bitmaps.empty(); }

  std::vector<Box> boxes{};
  std::vector<Placed> bitmaps{};
};

/// Draws over a frame, and touches only the tiles that have something.
class Draw {
 public:
  struct Settings {};

  explicit Draw(Engine& engine) : draw_marks_(engine), lists_(engine), sheet_(engine) {}

  static Needs needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& /*settings*/) {
    return {.treatment = Treatment::Overlaid, .may_copy = true, .fields = FieldUse::Together};
  }
  void stage(Workspace& workspace, const FrameInfo& output, const Drawing& drawing);
  void run(const Frame& source, const Frame& target, const Settings& settings);

 private:
  Launcher<kernel::DrawMarks> draw_marks_;
  TileLists lists_;
  Sheet sheet_;
};

}  // namespace gpufilters
