#include "filters/canny.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

constexpr Extent kBlockGroup = {32, 8};

}  // namespace

Canny::Canny(Engine& engine)
    : engine_(engine),
      read_luma_(engine),
      blur_(engine),
      find_range_(engine),
      stretch_(engine),
      find_gradients_(engine),
      count_magnitudes_(engine),
      pick_thresholds_(engine),
      thin_(engine),
      join_pieces_(engine),
      settle_pieces_(engine),
      paint_edges_(engine),
      paint_over_source_(engine),
      paint_over_deep_source_(engine) {
  if (!thin_.has_cpu_shape()) find_candidates_.emplace(engine);
  rehearse(engine, *this, {{.normalize = true, .auto_threshold = true, .mode = EdgeMode::Mask}, Settings{}});
}

void Canny::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                    const Settings& settings) {
  if (input.format->is_deep() && paint_over_deep_source_.build())
    rehearse(engine_, *this, {{.mode = EdgeMode::Mask}}, "GRAY16_LE");
  constexpr auto kZeros = Workspace::Contents::Zeros;
  const int pitch = round_up(input.width, 16);
  sizes_ = {.width = input.width,
            .height = input.height,
            .pitch = pitch,
            .magnitude_pitch = pitch + 32,
            .block_pitch = pitch / kernel::BLOCK_WIDTH + 2};
  const std::size_t rows = round_up(input.height, kernel::BLOCK_HEIGHT);
  const std::size_t block_count = (rows / kernel::BLOCK_HEIGHT + 2) * sizes_.block_pitch;
  workspace.take(planes_.edges, block_count * sizeof(std::uint64_t), kZeros);
  workspace.take(planes_.undecided, block_count * sizeof(std::uint64_t), kZeros);
  workspace.take(planes_.labels, block_count * kernel::BLOCK_LABELS * sizeof(std::uint32_t));

  const kernel::Gaussian gaussian = gaussian_for(settings.sigma);
  if (can_fuse(gaussian, settings)) return;
  workspace.take(planes_.luma, rows * pitch, kZeros);  // The blur reads whole spans.
  if (gaussian.radius > 0) workspace.take(planes_.blurred, rows * pitch);
  workspace.take(planes_.gradients, (rows + 2) * sizes_.magnitude_pitch * sizeof(std::int32_t), kZeros);
  if (settings.normalize || settings.auto_threshold)
    workspace.take(measurements_, sizeof(kernel::Measurements));
  if (!settings.auto_threshold) return;
  workspace.take(picked_, sizeof(kernel::Thresholds));
  readback_.reserve(workspace);
}

void Canny::run(const Frame& source, const Frame& target, const Settings& settings) {
  const kernel::Gaussian gaussian = gaussian_for(settings.sigma);
  if (can_fuse(gaussian, settings)) {
    find_candidates_fused(source, gaussian, settings);
  } else {
    find_candidates_staged(source, gaussian, settings);
  }
  trace();
  paint(source, target, settings);
}

Extent Canny::blocks() const {
  return {divide_up(sizes_.width, kernel::BLOCK_WIDTH), divide_up(sizes_.height, kernel::BLOCK_HEIGHT)};
}

bool Canny::can_fuse(const kernel::Gaussian& gaussian, const Settings& settings) const {
  return find_candidates_ && find_candidates_->max_group_size() >= kernel::FUSED_THREADS &&
         gaussian.radius <= kernel::FUSED_RADIUS && settings.aperture == Aperture::Three &&
         !settings.normalize && !settings.auto_threshold &&
         std::min(sizes_.width, sizes_.height) > kernel::FUSED_RADIUS;
}

void Canny::find_candidates_fused(const Frame& source, const kernel::Gaussian& gaussian,
                                  const Settings& settings) {
  const LevelSource luma = levels_of(source.info, Weights::Luma);
  find_candidates_->in_groups({divide_up(sizes_.width, kernel::FUSED_COLUMNS), blocks().y},
                              kernel::FUSED_THREADS,
                              {.source = source.buffer,
                               .from = luma.layout,
                               .weighing = luma.weighing,
                               .planes = sizes_,
                               .gaussian = gaussian,
                               .squared = sobel_for(settings).squared,
                               .thresholds = to_magnitudes(given_thresholds(settings), settings),
                               .edges = *planes_.edges,
                               .undecided = *planes_.undecided,
                               .labels = *planes_.labels});
}

void Canny::find_candidates_staged(const Frame& source, const kernel::Gaussian& gaussian,
                                   const Settings& settings) {
  const int row_part = thin_.has_cpu_shape() ? kernel::CPU_ROW_PART : kernel::GPU_ROW_PART;
  const Extent row_parts = {divide_up(sizes_.width, row_part), sizes_.height};
  const LevelSource luma = levels_of(source.info, Weights::Luma);
  const kernel::Sobel sobel = sobel_for(settings);
  if (settings.normalize || settings.auto_threshold) {
    engine_.queue().clear(*measurements_, sizeof(kernel::Measurements));
  }

  read_luma_.over_patches(source.info, {.source = source.buffer,
                                        .from = luma.layout,
                                        .weighing = luma.weighing,
                                        .luma = *planes_.luma,
                                        .planes = sizes_});
  const Buffer& blurred = gaussian.radius > 0 ? *planes_.blurred : *planes_.luma;
  if (gaussian.radius > 0)
    blur_.in_groups(row_parts, 128,
                    {.luma = *planes_.luma, .blurred = blurred, .planes = sizes_, .gaussian = gaussian});
  if (settings.normalize) {
    find_range_.filling_device(sizes_.height, 256,
                               {.blurred = blurred, .planes = sizes_, .found = *measurements_});
    stretch_.across({spans(sizes_.width), sizes_.height}, {64, 4},
                    {.blurred = blurred, .planes = sizes_, .found = *measurements_});
  }
  find_gradients_.in_groups(
      row_parts, 128,
      {.blurred = blurred, .gradients = *planes_.gradients, .planes = sizes_, .sobel = sobel});

  const kernel::Thresholds thresholds = to_magnitudes(given_thresholds(settings), settings);
  if (settings.auto_threshold) {
    count_magnitudes_.filling_device(
        sizes_.height, 256, {.gradients = *planes_.gradients, .planes = sizes_, .found = *measurements_});
    pick_thresholds_.in_groups({1, 1}, 256,
                               {.found = *measurements_,
                                .planes = sizes_,
                                .squared = sobel.squared,
                                .floor = least_automatic_magnitude(settings),
                                .picked = *picked_});
  }
  thin_.across(blocks(), {32, 2},
               {.gradients = *planes_.gradients,
                .planes = sizes_,
                .given = thresholds,
                .use_picked = settings.auto_threshold,
                .picked = picked_.get(),
                .edges = *planes_.edges,
                .undecided = *planes_.undecided,
                .labels = *planes_.labels});
}

void Canny::trace() {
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
  launch(settle_pieces_);
}

void Canny::paint(const Frame& source, const Frame& target, const Settings& settings) {
  if (settings.mode == EdgeMode::Edges) {
    paint_edges_.over_patches(
        target.info,
        {.edges = *planes_.edges, .planes = sizes_, .target = target.buffer, .to = layout_of(target.info)});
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
