#include "filters/color.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// Any colours change as they would in limited-range YUV.
Adjustment adjustment_for(const ColorSpace& space, const Balance& balance) {
  if (balance == Balance{}) return nullptr;
  const double cosine = std::cos(std::numbers::pi * balance.hue) * balance.saturation;
  const double sine = std::sin(std::numbers::pi * balance.hue) * balance.saturation;
  return [=](const Color& color) {
    const ColorSpace studio{ColorModel::Yuv, false, space.matrix};
    const auto [y, u, v] = convert(space, studio, color);
    return convert(
        studio, space,
        {16 + (y - 16) * balance.contrast + 255 * balance.brightness,
         128 + (u - 128) * cosine + (v - 128) * sine, 128 + (v - 128) * cosine - (u - 128) * sine});
  };
}

/// Empty unless the planes can be balanced as they lie.
std::optional<kernel::Balancing> balancing(const FrameInfo& from, const FrameInfo& to,
                                           const Adjustment& adjust) {
  const Format& format = *from.format;
  if (needs_conversion(from, to) || !format.is_yuv() || format.is_deep() || format.has('A') ||
      format.planes() == 1 || !is_in_words(from) || !is_in_words(to))
    return std::nullopt;
  const kernel::ColorMatrix matrix = color_matrix(from.color_space(), from.color_space(), adjust);
  const auto [y, u, v] = matrix.row;
  kernel::Balancing how{
      .planes = format.planes(),
      .from = {},
      .to = {},
      .row = {{y.first, 0, 0, y.bias}, {u.second, u.third, 0, u.bias}, {v.third, v.second, 0, v.bias}}};
  if (format.order[1] == 'V') std::swap(how.row[1], how.row[2]);
  for (int plane = 0; plane < how.planes; ++plane) {
    how.from[plane] = words_of(from, plane);
    how.to[plane] = words_of(to, plane);
  }
  return how;
}

}  // namespace

Needs Grade::needs(const FrameInfo& /*input*/, const FrameInfo& /*output*/, const Settings& settings) {
  const bool is_bare = settings.balance == Balance{} && !settings.has_lut();
  return {.treatment = is_bare ? Treatment::Untouched : Treatment::InPlace, .may_copy = true};
}

void Grade::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                    const Settings& settings) {
  converter_.build(*input.format);
  if (!settings.cube || (settings.cube == stored_ && table_.exists())) return;
  stored_.reset();
  table_.store(workspace, settings.cube->table);
  stored_ = settings.cube;
}

void Grade::run(const Frame& source, const Frame& target, const Settings& settings) {
  const ColorSpace space = source.info.color_space();
  const Adjustment adjust = adjustment_for(space, settings.balance);
  if (!settings.has_lut()) {
    const std::optional<kernel::Balancing> planes = balancing(source.info, target.info, adjust);
    if (!planes) return converter_.run(source, target, adjust);
    return balance_planes_.across({spans(planes->to[0].width), planes->to[0].height + planes->to[1].height},
                                  {32, 8},
                                  {.source = source.buffer, .target = target.buffer, .how = *planes});
  }

  kernel::Grading how{.to_rgb = to_unit_rgb(source.info.sample_scale(), adjust),
                      .is_diagonal = space == kFullRangeRgb && !adjust ? 1 : 0,
                      .lift = {},
                      .lut = settings.cube->lut,
                      .strength = static_cast<float>(settings.strength),
                      .from_rgb = from_unit_rgb(target.info.sample_scale()),
                      .alpha_gain = static_cast<float>(1.0 * target.info.format->coding.largest() /
                                                       source.info.format->coding.largest())};
  if (adjust) {
    const Color black = convert(space, kFullRangeRgb, adjust(convert(kFullRangeRgb, space, {})));
    std::ranges::transform(black, how.lift, [](double level) { return static_cast<float>(level / 255); });
  }
  grade_.over_deep_spans(target.info, {.source = source.buffer,
                                       .from = layout_of(source.info),
                                       .target = target.buffer,
                                       .to = layout_of(target.info),
                                       .how = how,
                                       .table = *table_});
}

}  // namespace gpufilters
