#include "filters/resample/projection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gpufilters {
namespace {

/// From a grid's samples to pixels.
Affine sites_of(const FrameInfo& frame, bool is_chroma) {
  const Format& format = *frame.format;
  if (!is_chroma) return {};
  return {{frame.color.chroma_on_left ? 0 : 0.5 * format.chroma_shift_x,
           frame.color.chroma_on_top ? 0 : 0.5 * format.chroma_shift_y},
          {1.0 + format.chroma_shift_x, 0},
          {0, 1.0 + format.chroma_shift_y}};
}

/// `map`, which is between pixels, for the samples of the same frames.
Affine between_samples(const Affine& map, const Affine& sites) {
  const double stretch = sites.per_x.x / sites.per_y.y;
  return {sites.inverse()(map(sites.origin)),
          {map.per_x.x, map.per_x.y * stretch},
          {map.per_y.x / stretch, map.per_y.y}};
}

/// Like the kernels' sums, the coarse parts wrap round.
kernel::Projection projection(double origin, double per_x, double per_y) {
  const auto fine = [](double value) {
    return std::llround(std::ldexp(value, kernel::POSITION_BITS + kernel::FINE_BITS));
  };
  constexpr long long kFineMask = (1 << kernel::FINE_BITS) - 1;
  return {.origin = static_cast<int>(std::llround(std::ldexp(origin, kernel::POSITION_BITS))),
          .per_x = static_cast<int>(fine(per_x) >> kernel::FINE_BITS),
          .per_y = static_cast<int>(fine(per_y) >> kernel::FINE_BITS),
          .fine_per_x = static_cast<int>(fine(per_x) & kFineMask),
          .fine_per_y = static_cast<int>(fine(per_y) & kFineMask)};
}

/// The most that a linear function's magnitude reaches on the target, and on the lanes past its edges.
double reach_of(double origin, double per_x, double per_y, const FrameInfo& target) {
  return std::abs(origin) + std::abs(per_x) * (target.width + kernel::CPU_SPAN) +
         std::abs(per_y) * (target.height + kernel::CPU_SPAN);
}

bool fits_projections(const Affine& map, const FrameInfo& target) {
  constexpr double kMost = 1 << (30 - kernel::POSITION_BITS);
  return reach_of(map.origin.x, map.per_x.x, map.per_y.x, target) < kMost &&
         reach_of(map.origin.y, map.per_x.y, map.per_y.y, target) < kMost;
}

/// One row of a matrix, scaled to fill 30 bits, and what one unit of it is.
std::pair<kernel::Projection, double> filling_projection(const Homography& map, std::size_t row,
                                                         const FrameInfo& target) {
  const double* entries = &map.m.at(3 * row);
  const double reach = reach_of(entries[2], entries[0], entries[1], target);
  const double unit = std::isnormal(reach) ? reach : 1;
  const auto scaled = [&](double entry) {
    return std::isnormal(reach) ? std::ldexp(entry / unit, 30 - kernel::POSITION_BITS) : 0;
  };
  return {projection(scaled(entries[2]), scaled(entries[0]), scaled(entries[1])), unit};
}

/// Far from a float's limits, so that the kernels' products stay numbers. Nothing this large matters.
constexpr double kLargestFactor = 1e12;

float to_float(double value, double most = kLargestFactor) {
  return std::abs(value) > 1e-25 ? static_cast<float>(std::clamp(value, -most, most)) : 0;
}

/// For points in units of `radius`. Returns the unit of the points that the kernels then find on the sensor.
Point set_sensor(kernel::Warping& warping, const Lens& lens, double radius) {
  const Homography tilt = lens.tilt();
  const double depth = radius * int{kernel::SENSOR_DEPTH};
  const double cube = radius * radius * radius;
  warping.kind |= kernel::WARP_SENSOR;
  warping.sensor = {.s1 = to_float(lens.k[8] * radius),
                    .s2 = to_float(lens.k[9] * cube),
                    .s3 = to_float(lens.k[10] * radius),
                    .s4 = to_float(lens.k[11] * cube),
                    .depth_per_x = to_float(tilt.m[6] * depth),
                    .depth_per_y = to_float(tilt.m[7] * depth),
                    .y_per_x = to_float(tilt.m[3] / tilt.m[4])};
  return {tilt.m[0] * depth, tilt.m[4] * depth};
}

void set_curved_map(kernel::Resampling& how, const CurvedMap& map, const FrameInfo& target,
                    const Affine& sites, const LensTable& lens_table) {
  const Homography perspective = Homography::of(sites).then(map.perspective);
  const auto [source_x, unit_x] = filling_projection(perspective, 0, target);
  const auto [source_y, unit_y] = filling_projection(perspective, 1, target);
  const auto [depth, unit_depth] = filling_projection(perspective, 2, target);
  how.source_x = source_x;
  how.source_y = source_y;

  kernel::Warping& warping = how.warping;
  const bool divides = !map.lens || !perspective.as_affine();
  warping.kind = (map.lens ? int{kernel::WARP_LENS} : 0) | (divides ? int{kernel::WARP_PERSPECTIVE} : 0);
  warping.depth = depth;
  const double divisor = divides ? unit_depth : std::ldexp(unit_depth, 30);
  Point unit{unit_x / divisor, unit_y / divisor};
  if (map.lens) {
    const double radius = lens_table.unit();
    warping.to_lens_x = to_float(unit.x / radius);
    warping.to_lens_y = to_float(unit.y / radius);
    warping.last_square = static_cast<float>(lens_table.last_square());
    warping.p1 = to_float(map.lens->tangential().x * radius);
    warping.p2 = to_float(map.lens->tangential().y * radius);
    unit = map.lens->has_sensor_terms() ? set_sensor(warping, *map.lens, radius) : Point{radius, radius};
  }
  const Affine to_samples = sites.inverse();
  const double rounding = how.taps == 1 ? 128 : 0.5;
  constexpr double kLargestScale = kLargestFactor * int{kernel::SENSOR_DEPTH};
  warping.scale_x = to_float(256 * unit.x * map.scale.x * to_samples.per_x.x, kLargestScale);
  warping.scale_y = to_float(256 * unit.y * map.scale.y * to_samples.per_y.y, kLargestScale);
  warping.offset_x = to_float(256 * to_samples(map.offset).x + rounding);
  warping.offset_y = to_float(256 * to_samples(map.offset).y + rounding);
}

/// The squared radius of a table's entry.
double square_at(int entry) {
  return std::bit_cast<float>(std::bit_cast<int>(1.0F) + (entry << kernel::LENS_STEP_BITS)) - 1.0;
}

}  // namespace

void LensTable::reserve(Workspace& workspace, const CurvedMap& map, const FrameInfo& source) {
  const Lens& lens = map.lens.value();
  const double diagonal = std::hypot(source.width / map.scale.x, source.height / map.scale.y);
  const double unit = std::ldexp(1, std::ilogb(std::clamp(diagonal, 1e-6, 1.0)));
  if (key_ == std::pair(lens, unit) && factors_.exists()) return;

  key_.reset();
  last_square_ = lens.last_square(std::ldexp(unit * unit, kernel::LENS_OCTAVES - 1)) / (unit * unit);
  const auto factor_at = [&](double square) { return lens.radial_factor(square * unit * unit); };
  std::vector<int> table(std::size_t{2} * kernel::LENS_ENTRIES);
  for (int entry = 0; entry == 0 || square_at(entry - 1) <= last_square_; ++entry) {
    const double from = std::min(square_at(entry), last_square_);
    const double to = std::min(square_at(entry + 1), last_square_);
    const double step = std::ldexp(square_at(entry + 1) - square_at(entry), -kernel::LENS_STEP_BITS);
    const double slope = to > from ? (factor_at(to) - factor_at(from)) / (to - from) * step : 0;
    table.at(std::size_t{2} * entry) = std::bit_cast<int>(to_float(factor_at(from)));
    table.at(std::size_t{2} * entry + 1) = std::bit_cast<int>(to_float(slope));
  }
  factors_.store(workspace, table);
  key_.emplace(lens, unit);
}

void set_map(kernel::Resampling& how, const SourceMap& map, const FrameInfo& target, bool is_chroma,
             const LensTable& lens_table) {
  const Affine sites = sites_of(target, is_chroma);
  const auto* affine = std::get_if<Affine>(&map);
  if (affine == nullptr) return set_curved_map(how, std::get<CurvedMap>(map), target, sites, lens_table);
  const Affine own = is_chroma ? between_samples(*affine, sites) : *affine;
  if (!fits_projections(own, target))
    return set_curved_map(how, {Homography::of(*affine)}, target, sites, lens_table);
  how.source_x = projection(own.origin.x, own.per_x.x, own.per_y.x);
  how.source_y = projection(own.origin.y, own.per_x.y, own.per_y.y);
}

}  // namespace gpufilters
