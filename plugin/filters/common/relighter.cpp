#include "filters/common/relighter.hpp"

#include <bit>
#include <cmath>

#include "filters/common/layout.hpp"
#include "video/light.hpp"

namespace gpufilters {
namespace {

constexpr int kPieces = kernel::CURVE_PIECES;

/// As kernels/arguments/light.h describes them.
std::vector<int> curves_between(const Light& from, const Light& to) {
  std::vector<int> words(std::size_t{4} * 2 * kPieces);
  const auto draw = [&](int curve, int piece, double left, double right, const auto& value_at) {
    const double slope = (value_at(right) - value_at(left)) / (right - left);
    const std::size_t at = std::size_t{2} * (curve * kPieces + piece % kPieces);
    words[at] = std::bit_cast<int>(static_cast<float>(slope));
    words[at + 1] = std::bit_cast<int>(static_cast<float>(value_at(left) - static_cast<float>(slope) * left));
  };
  const float darkest = std::ldexp(1.0F, kernel::DARKEST_OCTAVE);
  const int first = std::bit_cast<int>(darkest) >> kernel::OCTAVE_PIECE_BIT;
  for (int i = 0; i < kPieces; ++i) {
    draw(kernel::SIGNAL_TO_LIGHT, i, i / (kPieces - 1.0), (i + 1) / (kPieces - 1.0),
         [&](double signal) { return light_of_signal(from.transfer, signal); });
    const auto left = std::bit_cast<float>((first + i) << kernel::OCTAVE_PIECE_BIT);
    const auto right = std::bit_cast<float>((first + i + 1) << kernel::OCTAVE_PIECE_BIT);
    draw(kernel::SCENE_GAIN, first + i, left, right, hlg_display_gain);
    draw(kernel::DISPLAY_GAIN, first + i, left, right, [&](double light) {
      return to.transfer == Transfer::Hlg ? hlg_scene_gain(light)
             : to.is_hdr()                ? 1
                                          : tone_mapped(from, light) / light;
    });
    draw(kernel::LIGHT_TO_SIGNAL, first + i, left, right,
         [&](double light) { return light > darkest ? signal_of_light(to.transfer, light) : 0; });
  }
  return words;
}

}  // namespace

void Relighter::reserve(Workspace& workspace, const Light& from, const Light& to) {
  if (!from.differs_from(to) || (curves_.exists() && tabulated_ == std::pair(from, to))) return;
  relight_.build();
  curves_.store(workspace, curves_between(from, to));
  tabulated_ = {from, to};
  how_.from_transfer = static_cast<int>(from.transfer);
  how_.to_transfer = static_cast<int>(to.transfer);
  std::ranges::copy(between_primaries(from, to), how_.primaries);
}

void Relighter::run(const Frame& source, const Frame& target, int fraction_bits) {
  const Coding coding{source.info.format->coding.bits - fraction_bits};
  const auto steps = static_cast<float>(1 << fraction_bits);
  how_.to_rgb = to_unit_rgb({source.info.color_space(), coding.bits});
  for (float& zero : how_.to_rgb.zero) zero *= steps;
  for (float& weight : how_.to_rgb.weight) weight /= steps;
  how_.from_rgb = from_unit_rgb(target.info.sample_scale());
  const int full_alpha =
      source.info.format->has('A') ? coding.largest() << fraction_bits : source.info.format->coding.largest();
  how_.alpha_gain = static_cast<float>(1.0 * target.info.format->coding.largest() / full_alpha);
  relight_->over_deep_spans(target.info, {.source = source.buffer,
                                          .from = layout_of(source.info),
                                          .target = target.buffer,
                                          .to = layout_of(target.info),
                                          .how = how_,
                                          .curves = *curves_});
}

}  // namespace gpufilters
