#include "filters/draw.hpp"

#include "filters/common/layout.hpp"
#include "video/light.hpp"

namespace gpufilters {
namespace {

std::uint32_t readable_on(std::uint32_t ground) {
  const std::uint32_t luma =
      (77 * (ground >> 16 & 255) + 150 * (ground >> 8 & 255) + 29 * (ground & 255)) >> 8;
  return luma > 135 ? 0xff000000 : 0xffffffff;
}

/// The inside of a box, which is empty if the sides meet.
kernel::Bounds hole_of(const Drawing::Box& box, const FrameInfo& frame) {
  const auto& [x, y, width, height] = box.area;
  const int inset = box.thickness;
  if (std::min(width, height) <= 2 * inset) return {};
  return bounds_within({x + inset, y + inset, width - 2 * inset, height - 2 * inset}, frame.width,
                       frame.height);
}

}  // namespace

void Draw::stage(Workspace& workspace, const FrameInfo& output, const Drawing& drawing) {
  std::vector<SharedBitmap> bitmaps;
  for (const Drawing::Placed& placed : drawing.bitmaps) bitmaps.push_back(placed.bitmap);
  sheet_.hold(workspace, bitmaps, output.color.light);

  std::map<std::uint32_t, kernel::DeepColor> palette;
  const auto color_of = [&](std::uint32_t argb) {
    const auto [entry, is_new] = palette.try_emplace(argb);
    if (is_new) entry->second = to_deep_color(in_light(argb, output.color.light), output.sample_scale());
    return entry->second;
  };
  lists_.start(output.width, output.height);
  for (auto placed = drawing.bitmaps.rbegin(); placed != drawing.bitmaps.rend(); ++placed) {
    const Bitmap& bitmap = *placed->bitmap;
    const kernel::Bounds bounds =
        bounds_within({placed->x, placed->y, bitmap.width, bitmap.height}, output.width, output.height);
    if (is_empty(bounds)) continue;
    const kernel::Mark mark{.bounds = bounds,
                            .hole = {},
                            .kind = bitmap.is_argb ? kernel::MARK_PICTURE : kernel::MARK_TEXT,
                            .origin = sheet_.place_of(placed->bitmap) * (bitmap.is_argb ? 1 : 4) -
                                      placed->y * bitmap.width - placed->x,
                            .pitch = bitmap.width,
                            .opacity = 255,
                            .color = color_of(placed->ground),
                            .letters = color_of(readable_on(placed->ground))};
    lists_.cover(lists_.add(mark), bounds, !bitmap.is_argb);
  }
  for (auto box = drawing.boxes.rbegin(); box != drawing.boxes.rend(); ++box) {
    const kernel::Bounds all = bounds_within(box->area, output.width, output.height);
    if (is_empty(all)) continue;
    const kernel::Bounds hole = hole_of(*box, output);
    const int item = lists_.add(kernel::Mark{.bounds = all,
                                             .hole = hole,
                                             .kind = kernel::MARK_BOX,
                                             .origin = 0,
                                             .pitch = 0,
                                             .opacity = static_cast<int>(box->color >> 24),
                                             .color = color_of(box->color),
                                             .letters = {}});
    if (is_empty(hole)) {
      lists_.cover(item, all, false);
      continue;
    }
    for (const kernel::Bounds& side : {kernel::Bounds{all.left, all.top, all.right, hole.top},
                                       {all.left, hole.bottom, all.right, all.bottom},
                                       {all.left, hole.top, hole.left, hole.bottom},
                                       {hole.right, hole.top, all.right, hole.bottom}})
      lists_.cover(item, side, false);
  }
  lists_.store(workspace);
}

void Draw::run(const Frame& /*source*/, const Frame& target, const Settings& /*settings*/) {
  if (lists_.listed().tiles == 0) return;
  draw_marks_.in_groups({lists_.listed().tiles, 1}, 512,
                        {.target = target.buffer,
                         .to = layout_of(target.info),
                         .table = *lists_,
                         .listed = lists_.listed(),
                         .sheet = sheet_.buffer(),
                         .from_rgb = deep_matrix({kFullRangeRgb, 8}, target.info.sample_scale())});
}

}  // namespace gpufilters
