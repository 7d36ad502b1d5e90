#include "filters/levels/tile_equalizer.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

kernel::ClaheTiles clahe_tiles_of(const FrameInfo& frame, int tiles, double clip_limit) {
  // Unless both sides divide, OpenCV makes both longer.
  const int extra = frame.width % tiles == 0 && frame.height % tiles == 0 ? 0 : 1;
  const int width = frame.width / tiles + extra;
  const int height = frame.height / tiles + extra;
  const auto reciprocal = [](int length) {
    return ((1 << kernel::TILE_POSITION_BITS) + length / 2) / length;
  };
  const int area = width * height;
  return {.tiles = tiles,
          .width = width,
          .height = height,
          .per_column = reciprocal(width),
          .per_row = reciprocal(height),
          .limit = clip_limit > 0
                       ? std::max(static_cast<int>(clip_limit * area / static_cast<int>(kernel::BINS)), 1)
                       : area,
          .is_limited = frame.color.full_range ? 0 : 1};
}

}  // namespace

void TileEqualizer::reserve(Workspace& workspace, int tiles) {
  constexpr std::size_t kCurveBytes = sizeof(std::uint32_t) * kernel::BINS;
  workspace.take(totals_, kCurveBytes * tiles * tiles, Workspace::Contents::Zeros);
  workspace.take(regions_, kCurveBytes * (tiles + 1) * (tiles + 1));
}

kernel::ClaheTiles TileEqualizer::shape(const Frame& source, int tiles, double clip_limit, bool is_fine) {
  const kernel::ClaheTiles tiling = clahe_tiles_of(source.info, tiles, clip_limit);
  const kernel::SampleGrid from = grids_of(source.info, 1)[0].grid;
  const int pixels_per_group = count_tiles_.has_cpu_shape() ? 65536 : 8192;
  const int slices = std::clamp(tiling.width * tiling.height / pixels_per_group, 1, tiling.height);
  count_tiles_.in_groups({tiles * tiles, slices}, 256,
                         {.source = source.buffer, .from = from, .tiling = tiling, .totals = *totals_});
  shape_tiles_.in_groups({tiles, tiles}, kernel::BINS,
                         {.totals = *totals_, .tiling = tiling, .is_fine = is_fine, .regions = *regions_});
  return tiling;
}

void TileEqualizer::run(const Frame& source, const Frame& target, int tiles, double clip_limit) {
  const kernel::ClaheTiles tiling = shape(source, tiles, clip_limit, false);
  const kernel::SampleGrid from = grids_of(source.info, 1)[0].grid;
  const kernel::SampleGrid to = grids_of(target.info, 1)[0].grid;
  blend_tiles_.across({spans(to.width), divide_up(to.height, kernel::MAPPED_ROWS)}, {32, 4},
                      {.source = source.buffer,
                       .from = from,
                       .tiling = tiling,
                       .regions = *regions_,
                       .target = target.buffer,
                       .to = to});
}

}  // namespace gpufilters
