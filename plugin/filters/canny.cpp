#include "filters/canny.hpp"

#include <algorithm>
#include <bit>

namespace gpufilters {
namespace {

constexpr Extent kBlockGroup = {kernel::TRACE_COLUMNS, kernel::TRACE_ROWS};

}  // namespace

Canny::Canny(Engine& engine)
    : engine_(engine),
      read_luma_(engine),
      blur_(engine),
      find_range_(engine),
      stretch_(engine),
      count_magnitudes_(engine),
      pick_thresholds_(engine),
      find_ridges_(engine),
      join_pieces_(engine),
      settle_pieces_(engine),
      paint_edges_(engine),
      paint_over_source_(engine),
      paint_over_deep_source_(engine),
      gaussian_table_(engine) {
  if (!find_ridges_.has_cpu_shape()) {
    find_candidates_.emplace(engine);
    settle_and_paint_.emplace(engine);
  }
}

void Canny::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                    const Settings& settings) {
  if (input.format->is_deep()) paint_over_deep_source_.build();
  constexpr auto kZeros = Workspace::Contents::Zeros;
  const int pitch = round_up(input.width, 16);
  sizes_ = {.width = input.width,
            .height = input.height,
            .pitch = pitch,
            .block_pitch = pitch / kernel::BLOCK_WIDTH + 2};
  const std::size_t rows = round_up(input.height, kernel::BLOCK_HEIGHT);
  const std::size_t block_count = (rows / kernel::BLOCK_HEIGHT + 2) * sizes_.block_pitch;
  bitmap_bytes_ = block_count * sizeof(std::uint64_t);
  workspace.take(planes_.edges, bitmap_bytes_, kZeros);
  workspace.take(planes_.undecided, bitmap_bytes_, kZeros);
  workspace.take(planes_.labels, block_count * kernel::BLOCK_LABELS * sizeof(std::uint32_t));

  const GaussianWeights gaussian(settings.sigma);
  if (can_fuse(gaussian, settings, input.scan == Scan::Progressive ? input.height : input.height / 2)) return;
  workspace.take(planes_.luma, rows * pitch, kZeros);  // Later stages read whole spans.
  if (gaussian.radius() > 0) {
    workspace.take(planes_.blurred, rows * pitch, kZeros);
    gaussian_table_.reserve(workspace, settings.sigma);
  }
  workspace.take(measurements_, sizeof(kernel::Measurements), kZeros);
  if (!settings.auto_threshold) return;
  workspace.take(picked_, sizeof(kernel::Thresholds));
  readback_.reserve(workspace);
}

void Canny::run(const Frame& source, const Frame& target, const Settings& settings) {
  // The blocks below a picture must be empty, and a field is lower than its frame.
  if (std::exchange(sizes_.height, source.info.height) > source.info.height) {
    for (const Scratch<>* bitmap : {&planes_.edges, &planes_.undecided})
      engine_.queue().clear(**bitmap, bitmap_bytes_);
  }
  const GaussianWeights gaussian(settings.sigma);
  if (can_fuse(gaussian, settings, sizes_.height)) {
    find_candidates_fused(source, gaussian, settings);
  } else {
    find_candidates_staged(source, gaussian, settings);
  }
  trace_and_paint(source, target, settings);
}

Extent Canny::blocks() const {
  return {divide_up(sizes_.width, kernel::BLOCK_WIDTH), divide_up(sizes_.height, kernel::BLOCK_HEIGHT)};
}

bool Canny::can_fuse(const GaussianWeights& gaussian, const Settings& settings, int height) const {
  return find_candidates_ && find_candidates_->max_group_size() >= kernel::RIDGE_THREADS &&
         gaussian.radius() <= kernel::FUSED_RADIUS && settings.aperture == Aperture::Three &&
         !settings.normalize && !settings.auto_threshold &&
         std::min(sizes_.width, height) > kernel::FUSED_RADIUS;
}

void Canny::find_candidates_fused(const Frame& source, const GaussianWeights& gaussian,
                                  const Settings& settings) {
  const LevelSource luma = levels_of(source.info, Weights::Luma);
  // Shorter strips repeat work at their ends, but fill a device that a small frame would leave idle.
  constexpr int kWarpsPerUnit = 20;
  const Extent groups = {divide_up(sizes_.width, kernel::GPU_OWN_COLUMNS), blocks().y};
  const unsigned room = find_candidates_->compute_units() * kWarpsPerUnit / (groups.x * groups.y);
  const Extent group = find_candidates_->fitted(
      {kernel::RIDGE_THREADS, std::clamp<int>(std::bit_floor(room), 1, kernel::MOST_STRIPS)});
  find_candidates_->across(
      {groups.x * group.x, groups.y * group.y}, group,
      {.source = source.buffer,
       .from = luma.layout,
       .weighing = luma.weighing,
       .planes = sizes_,
       .gaussian = kernel::FusedGaussian{{gaussian[0], gaussian[1], gaussian[2], gaussian[3]}},
       .squared = sobel_for(settings).squared,
       .thresholds = to_magnitudes(given_thresholds(settings), settings),
       .edges = *planes_.edges,
       .undecided = *planes_.undecided,
       .labels = *planes_.labels});
}

void Canny::find_candidates_staged(const Frame& source, const GaussianWeights& gaussian,
                                   const Settings& settings) {
  const Buffer& levels = blur(source, gaussian);
  const kernel::Sobel sobel = sobel_for(settings);
  if (settings.normalize) {
    find_range_.across(blocks(), kBlockGroup, {.levels = levels, .planes = sizes_, .found = *measurements_});
    stretch_.across(blocks(), kBlockGroup, {.levels = levels, .planes = sizes_, .found = *measurements_});
  }
  if (settings.auto_threshold) {
    count_magnitudes_.across(blocks(), kBlockGroup,
                             {.levels = levels, .planes = sizes_, .sobel = sobel, .found = *measurements_});
    pick_thresholds_.in_groups({1, 1}, 32,
                               {.found = *measurements_,
                                .planes = sizes_,
                                .squared = sobel.squared,
                                .floor = least_automatic_magnitude(settings),
                                .picked = *picked_});
  }
  const int columns = find_ridges_.has_cpu_shape() ? kernel::CPU_OWN_COLUMNS : kernel::GPU_OWN_COLUMNS;
  find_ridges_.in_groups({divide_up(sizes_.width, columns), blocks().y},
                         kernel::STAGED_STRIPS * kernel::RIDGE_THREADS,
                         {.levels = levels,
                          .planes = sizes_,
                          .sobel = sobel,
                          .given = to_magnitudes(given_thresholds(settings), settings),
                          .use_picked = settings.auto_threshold,
                          .picked = picked_.get(),
                          .measurements = *measurements_,
                          .edges = *planes_.edges,
                          .undecided = *planes_.undecided,
                          .labels = *planes_.labels});
}

const Buffer& Canny::blur(const Frame& source, const GaussianWeights& gaussian) {
  const LevelSource luma = levels_of(source.info, Weights::Luma);
  const bool blurs_source =
      gaussian.radius() > 0 && luma.layout.access == kernel::ACCESS_GRAY && luma.layout.limited_range == 0;
  if (!blurs_source) {
    read_luma_.over_patches(source.info, {.source = source.buffer,
                                          .from = luma.layout,
                                          .weighing = luma.weighing,
                                          .luma = *planes_.luma,
                                          .planes = sizes_});
  }
  if (gaussian.radius() == 0) return *planes_.luma;

  const kernel::Gaussian weights = gaussian_table_.for_plane({0, 0});
  const kernel::ByteRows rows = byte_rows(0, sizes_.pitch, sizes_.width, sizes_.height);
  const kernel::Tiling tiling = gaussian_tiling(
      blur_, {blurs_source ? rows_of(source.info, 'Y') : rows, rows, sizes_.width, 1}, weights);
  blur_.over_tiles(tiling, {.luma = blurs_source ? source.buffer : *planes_.luma,
                            .blurred = *planes_.blurred,
                            .tiling = tiling,
                            .gaussian = weights,
                            .weights = *gaussian_table_});
  return *planes_.blurred;
}

void Canny::trace_and_paint(const Frame& source, const Frame& target, const Settings& settings) {
  // As few rows of blocks to a group as still let all groups run at once.
  constexpr int kThreadsPerUnit = 2048;
  const Extent group = join_pieces_.fitted(settle_pieces_.fitted(kBlockGroup));
  const int threads = engine_.device().info().compute_units * kThreadsPerUnit;
  const int rows = std::clamp(divide_up(blocks().x * blocks().y * group.y, threads), 1, group.y);
  const Extent grid = {blocks().x, divide_up(blocks().y, rows) * group.y};
  const auto launch = [&](auto& launcher) {
    launcher.across(grid, group,
                    {.edges = *planes_.edges,
                     .undecided = *planes_.undecided,
                     .labels = *planes_.labels,
                     .planes = sizes_,
                     .rows = rows});
  };
  launch(join_pieces_);
  if (const kernel::FrameLayout to = layout_of(target.info);
      settings.mode == EdgeMode::Edges && has_whole_spans(to) && settle_and_paint_ &&
      settle_and_paint_->fitted(group) == kBlockGroup) {
    return settle_and_paint_->across(grid, group,
                                     {.edges = *planes_.edges,
                                      .undecided = *planes_.undecided,
                                      .labels = *planes_.labels,
                                      .planes = sizes_,
                                      .rows = rows,
                                      .target = target.buffer,
                                      .to = to});
  }
  launch(settle_pieces_);
  paint(source, target, settings);
}

void Canny::paint(const Frame& source, const Frame& target, const Settings& settings) {
  if (settings.mode == EdgeMode::Edges) {
    // A thread paints a whole block if that leaves enough of them to fill a GPU.
    const bool is_large = blocks().x * blocks().y >= paint_edges_.compute_units() * 768;
    const int rows = paint_edges_.has_cpu_shape() ? kernel::CPU_ROWS
                     : is_large                   ? int{kernel::BLOCK_HEIGHT}
                                                  : kernel::GPU_ROWS;
    paint_edges_.across({blocks().x, divide_up(sizes_.height, rows)}, {32, 4},
                        {.edges = *planes_.edges,
                         .planes = sizes_,
                         .rows = rows,
                         .target = target.buffer,
                         .to = layout_of(target.info)});
    return;
  }
  const ColorSpace space = target.info.color_space();
  const bool is_mask = settings.mode == EdgeMode::Mask;
  const std::uint32_t color = is_mask ? 0 : settings.edge_color;
  const kernel::Painting painting{.mode = is_mask ? kernel::PAINT_MASK : kernel::PAINT_OVERLAY,
                                  .color = static_cast<int>(to_pixel(color, space))};
  if (source.info.format->is_deep()) {
    return paint_over_deep_source_->over_deep_spans(
        target.info, {.edges = *planes_.edges,
                      .planes = sizes_,
                      .source = source.buffer,
                      .from = layout_of(source.info),
                      .matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale()),
                      .target = target.buffer,
                      .to = layout_of(target.info),
                      .painting = painting,
                      .ink = to_deep_color(color, target.info.sample_scale())});
  }
  paint_over_source_.over_patches(target.info, {.edges = *planes_.edges,
                                                .planes = sizes_,
                                                .source = source.buffer,
                                                .from = layout_of(source.info),
                                                .matrix = color_matrix(source.info.color_space(), space),
                                                .target = target.buffer,
                                                .to = layout_of(target.info),
                                                .painting = painting});
}

}  // namespace gpufilters
