#include "filters/blur/plane_blur.hpp"

#include "filters/blur/hider.hpp"

#include <bit>
#include <cmath>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// That a GPU runs at once, with the registers that blur.cl allows each thread.
constexpr int kGroupsPerUnit = 4;

kernel::Radii radii_of(const PlaneToBlur& plane, const BlurSettings& settings) {
  return {settings.radius() >> plane.shift.x, settings.radius() >> plane.shift.y};
}

bool is_sharpened(char component) {
  return std::string_view("RGBY").find(component) != std::string_view::npos;
}

bool is_left_unsharpened(const PlaneToBlur& plane, const BlurSettings& settings) {
  return settings.method == BlurMethod::Sharpen &&
         (settings.amount == 0 || std::ranges::none_of(plane.components, is_sharpened));
}

int channel_of(const PlaneToBlur& plane, char component) {
  const std::size_t found = plane.components.find(component);
  return found == std::string_view::npos ? kernel::NO_CHANNEL : static_cast<int>(found);
}

/// But for its tiling.
kernel::BlurPlane described(const FrameInfo& frame, const PlaneToBlur& plane, const BlurSettings& settings,
                            int mask_pitch) {
  const bool sharpens = settings.method == BlurMethod::Sharpen;
  kernel::BlurPlane result{.tiling = {},
                           .sample_type = sample_type_of(*frame.format),
                           .alpha = channel_of(plane, 'A'),
                           .filler = channel_of(plane, 'x'),
                           .black = {},
                           .amounts = {},
                           .sharpens = sharpens ? 1 : 0,
                           .mask = {mask_pitch, plane.shift.x, plane.shift.y}};
  const kernel::DeepColor black = to_deep_color(0, frame.sample_scale());
  for (std::size_t c = 0; c < 4; ++c) {
    const std::string_view component = plane.components.substr(c % plane.components.size(), 1);
    if (component != "-") result.black.part[c] = element_of(black, component, *frame.format);
    if (sharpens && is_sharpened(component[0]))
      result.amounts.part[c] =
          static_cast<int>(std::lround(std::ldexp(settings.amount, kernel::AMOUNT_BITS)));
  }
  return result;
}

/// The plane in a buffer of its own.
kernel::ByteRows rows_apart(const PlaneToBlur& plane) {
  const kernel::ByteRows& rows = plane.rows.to;
  return byte_rows(0, round_up(rows.bytes, 16), rows.bytes, rows.height);
}

int pitch_of(const PlaneToBlur& plane) {
  return round_up(plane.rows.width * plane.rows.channels, kernel::CPU_SPAN);
}

/// The last band that holds one of the rows before `bottom`, plus one.
int blocks_above(int bottom, const PlaneToBlur& plane, int size) {
  return ((bottom - 1) << plane.shift.y) / size + 1;
}

/// With a lower window, a tile starts as soon from the rows themselves.
bool box_has_bands(const GridFitter& launcher, kernel::Radii radii) {
  return radii.y >= (launcher.has_cpu_shape() ? 48 : 12);
}

int bands_in_box(kernel::Radii radii) { return divide_up(2 * radii.y + 1, kernel::BOX_BAND); }

/// Smaller blocks are summed by the tiles that fill them.
bool pixelation_has_bands(const GridFitter& launcher, int size) {
  return size > (launcher.has_cpu_shape() ? 8 : 64);
}

}  // namespace

PlaneBlur::PlaneBlur(Engine& engine)
    : blur_gaussian_(engine),
      blur_box_(engine),
      blur_median_(engine),
      pixelate_(engine),
      sum_bands_(engine),
      amend_(engine),
      gaussian_table_(engine),
      mask_(engine) {
  if (blur_box_.has_cpu_shape()) return;
  blur_small_box_.emplace(engine);
  blur_pixel_box_.emplace(engine);
  blur_large_median_.emplace(engine);
}

bool PlaneBlur::keeps(const PlaneToBlur& plane, const BlurSettings& settings) {
  const int finest = std::min(plane.shift.x, plane.shift.y);
  if (settings.has_sigma())
    return is_left_unsharpened(plane, settings) ||
           GaussianWeights(std::ldexp(settings.sigma, -finest)).radius() == 0;
  return settings.method == BlurMethod::Pixelate ? settings.size <= 1 << finest
                                                 : settings.radius() >> finest == 0;
}

void PlaneBlur::reserve(Workspace& workspace, const FrameInfo& frame, std::span<const PlaneToBlur> planes,
                        const BlurSettings& settings) {
  if (settings.where != Where::Everywhere) mask_.reserve(workspace, frame);
  if (settings.has_sigma()) gaussian_table_.reserve(workspace, settings.sigma);
  if (is_small_box(frame, settings))
    gaussian_table_.reserve(workspace, GaussianWeights::box(settings.radius()),
                            GaussianWeights::box(settings.radius() / 2));
  std::size_t most = 0;
  for (const PlaneToBlur& plane : planes) {
    const kernel::Radii radii = radii_of(plane, settings);
    const int height = plane.rows.to.height;
    int bands = 0;
    if (settings.method == BlurMethod::Pixelate && pixelation_has_bands(pixelate_, settings.size))
      bands = blocks_above(height, plane, settings.size);
    if (settings.method == BlurMethod::Box && !is_small_box(frame, settings) &&
        box_has_bands(blur_box_, radii))
      bands = divide_up(height, kernel::BOX_BAND) + bands_in_box(radii);
    if (settings.where == Where::Inside)
      workspace.take(filtered_, std::size_t{rows_apart(plane).stride} * height);
    most = std::max(most, sizeof(int) * pitch_of(plane) * bands);
  }
  if (most > 0) workspace.take(band_sums_, most);
}

bool PlaneBlur::begin_frame(const BlurSettings& settings, const gpufilters::Job& job) {
  if (settings.where == Where::Everywhere) return true;
  std::vector<Rectangle> regions = settings.regions;
  regions.insert(regions.end(), job.regions.begin(), job.regions.end());
  for (Rectangle& region : job.field ? regions : std::span<Rectangle>())
    region = within_field(region, *job.field);
  mask_.mark(regions, settings.where == Where::Outside, job.source.info.height);
  return mask_.bounds().left < mask_.bounds().right;
}

kernel::Area PlaneBlur::busy_part(const PlaneToBlur& plane) const {
  const kernel::Area& marked = mask_.bounds();
  return {(marked.left >> plane.shift.x) / 32 * 32,
          (marked.top >> plane.shift.y) / kernel::BOX_BAND * kernel::BOX_BAND,
          divide_up(marked.right, 1 << plane.shift.x), divide_up(marked.bottom, 1 << plane.shift.y)};
}

void PlaneBlur::run(const Buffer& source, const Buffer& target, const FrameInfo& frame,
                    const PlaneToBlur& plane, const BlurSettings& settings) {
  const bool is_masked = settings.where != Where::Everywhere;
  const bool is_in_place = &source == &target;
  Job job{source, is_in_place ? *filtered_ : target, plane, settings,
          described(frame, plane, settings, is_masked ? mask_.pitch() : 0)};
  PlanePair& rows = job.plane.rows;
  if (is_masked) rows.part = busy_part(plane);
  if (is_in_place) rows.to = rows_apart(plane);
  switch (settings.method) {
    case BlurMethod::Box:
      is_small_box(frame, settings) ? weigh_window(*blur_small_box_, job) : box(job);
      break;
    case BlurMethod::Median: median(job); break;
    case BlurMethod::Pixelate: pixelate(job); break;
    default: weigh_window(blur_gaussian_, job);
  }
  if (!is_masked && settings.method != BlurMethod::Sharpen) return;

  const kernel::Area area = is_in_place ? rows.part : plane.rows.part;
  job.described.tiling.to = plane.rows.to;
  amend_.across({spans((area.right - area.left) * rows.channels),
                 divide_up(area.bottom - area.top, amend_.has_cpu_shape() ? 1 : kernel::TILE_ROWS)},
                {64, 2},
                {.source = source,
                 .filtered = job.target,
                 .target = target,
                 .plane = job.described,
                 .mask = mask_.bits(),
                 .how = kernel::Amending{rows.to, area, is_in_place ? 1 : 0}});
}

/// Up to here, dot products cost less than running totals. Pixels that are not opaque get none of those.
bool PlaneBlur::is_small_box(const FrameInfo& frame, const BlurSettings& settings) const {
  return settings.method == BlurMethod::Box && blur_small_box_ && !frame.format->is_deep() &&
         settings.radius() <= (frame.format->has('A') ? 2 : 15);
}

template <typename Arguments>
void PlaneBlur::weigh_window(Launcher<Arguments>& launcher, Job& job) {
  constexpr Extent kUnblurred{GaussianTable::kNone, GaussianTable::kNone};
  const kernel::Gaussian gaussian =
      gaussian_table_.for_plane(is_left_unsharpened(job.plane, job.settings) ? kUnblurred : job.plane.shift);
  job.described.tiling = gaussian_tiling(launcher, job.plane.rows, gaussian);
  launcher.over_tiles(job.described.tiling, {.source = job.source,
                                             .target = job.target,
                                             .plane = job.described,
                                             .mask = mask_.bits(),
                                             .gaussian = gaussian,
                                             .weights = *gaussian_table_});
}

void PlaneBlur::box(Job& job) {
  const kernel::Radii radii = radii_of(job.plane, job.settings);
  const PlanePair& rows = job.plane.rows;
  kernel::Tiling& tiling = job.described.tiling;
  if (blur_pixel_box_ && rows.channels == 4 && rows.from.bytes == 4 * rows.width && radii.x == radii.y &&
      rows.from.is_aligned != 0 && rows.to.is_aligned != 0 &&
      blur_pixel_box_->max_group_size() >= kernel::TILE_THREADS) {
    tiling = tiling_of(
        rows, int{kernel::GPU_SPAN} * kernel::TILE_THREADS - 2 * round_up(radii.x + 1, kernel::GPU_SPAN), 0);
    // Tiles as high as let them all run at once, since each first sums a whole window.
    const int across = divide_up(rows.part.right - rows.part.left, tiling.tile_width);
    const int down = std::max(kGroupsPerUnit * blur_box_.compute_units() / across, 1);
    tiling.tile_height = std::max(divide_up(rows.part.bottom - rows.part.top, down), 4);
    return take_means(*blur_pixel_box_, job, radii);
  }
  tiling = tiling_of(rows, kernel::BOX_SAMPLES / rows.channels - 2 * round_up(radii.x + 1, 16),
                     blur_box_.has_cpu_shape()         ? 4 * kernel::BOX_BAND
                     : box_has_bands(blur_box_, radii) ? kernel::BOX_BAND
                                                       : kernel::BOX_BAND / 2);
  take_means(blur_box_, job, radii);
}

template <typename Arguments>
void PlaneBlur::take_means(Launcher<Arguments>& launcher, const Job& job, kernel::Radii radii) {
  const bool has_bands = box_has_bands(launcher, radii);
  const kernel::Bands bands{.origin = -radii.y,
                            .size = kernel::BOX_BAND,
                            .shift = 0,
                            .reflects = 1,
                            .pitch = has_bands ? pitch_of(job.plane) : 0};
  if (const kernel::Area& part = job.plane.rows.part; has_bands)
    sum_bands(job, bands, part.top / kernel::BOX_BAND,
              (part.bottom - 1 - part.top) / kernel::BOX_BAND + bands_in_box(radii));
  launcher.over_tiles(job.described.tiling, {.source = job.source,
                                             .target = job.target,
                                             .plane = job.described,
                                             .mask = mask_.bits(),
                                             .radii = radii,
                                             .band_sums = band_sums_.get(),
                                             .bands = bands});
}

void PlaneBlur::median(Job& job) {
  const kernel::Radii radii = radii_of(job.plane, job.settings);
  const int pixel_bytes = job.plane.rows.from.bytes / job.plane.rows.width;
  const auto launch = [&](auto& launcher, int most_width, int rows) {
    job.described.tiling = tiling_of(job.plane.rows, most_width, rows);
    launcher.over_tiles(job.described.tiling, {.source = job.source,
                                               .target = job.target,
                                               .plane = job.described,
                                               .mask = mask_.bits(),
                                               .radii = radii});
  };
  if (blur_large_median_ && radii.y > kernel::MOST_NETWORK_RADIUS) {
    return launch(*blur_large_median_,
                  (kernel::LARGE_MEDIAN_BYTES - 4) / pixel_bytes - 2 * kernel::MOST_MEDIAN_WORDS,
                  kernel::LARGE_MEDIAN_ROWS);
  }
  // A row's last chunk may end past it. On a GPU, each thread loads one chunk of a row.
  int pitch = (kernel::MEDIAN_BYTES - kernel::MEDIAN_MARGIN) / (kernel::TILE_ROWS + 2 * radii.y) /
              kernel::MEDIAN_MARGIN * kernel::MEDIAN_MARGIN;
  if (!blur_median_.has_cpu_shape()) pitch = std::min(pitch, 4 * kernel::TILE_THREADS);
  const int margin = round_up(radii.y * pixel_bytes + 1, kernel::MEDIAN_MARGIN);
  launch(blur_median_, (pitch - 2 * margin) / pixel_bytes, kernel::TILE_ROWS);
}

void PlaneBlur::pixelate(Job& job) {
  const int size = job.settings.size;
  const int samples = kernel::PIXELATED_SAMPLES / (pixelate_.has_cpu_shape() ? 1 : 2);
  const bool has_bands = pixelation_has_bands(pixelate_, size);
  // Each tile works out the means of all the blocks that it meets, so without bands it has whole ones.
  const int rows = job.settings.where == Where::Inside ? 8
                   : has_bands                         ? (pixelate_.has_cpu_shape() ? 32 : 64)
                                                       : 8;
  const int block_rows = size >> std::min(job.plane.shift.y, std::countr_zero(static_cast<unsigned>(size)));
  job.described.tiling = tiling_of(job.plane.rows, samples / job.plane.rows.channels,
                                   has_bands ? rows : round_up(rows, block_rows));
  const kernel::Bands bands{.origin = 0,
                            .size = size,
                            .shift = job.plane.shift.y,
                            .reflects = 0,
                            .pitch = has_bands ? pitch_of(job.plane) : 0};
  if (const kernel::Area& part = job.plane.rows.part; has_bands) {
    const int first = blocks_above(part.top + 1, job.plane, size) - 1;
    sum_bands(job, bands, first, blocks_above(part.bottom, job.plane, size) - first);
  }
  pixelate_.over_tiles(job.described.tiling, {.source = job.source,
                                              .target = job.target,
                                              .plane = job.described,
                                              .mask = mask_.bits(),
                                              .band_sums = band_sums_.get(),
                                              .bands = bands});
}

void PlaneBlur::sum_bands(const Job& job, const kernel::Bands& bands, int first, int count) {
  sum_bands_.across({spans(bands.pitch), count}, {128, 1},
                    {.source = job.source,
                     .plane = job.described,
                     .bands = bands,
                     .first_band = first,
                     .sums = *band_sums_});
}

}  // namespace gpufilters
