#include "video/light.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

constexpr double kWhite = 203, kTopOfPq = 10000 / kWhite, kTopOfHlg = 1000 / kWhite;
constexpr double kSdrGamma = 2.4, kHlgGamma = 1.2;
constexpr double kM1 = 2610.0 / 16384, kM2 = 2523.0 / 32, kC1 = 3424.0 / 4096, kC2 = 2413.0 / 128,
                 kC3 = 2392.0 / 128;
constexpr double kA = 0.17883277, kB = 0.28466892, kC = 0.55991073;

/// The shares of red, green and blue that add up to the chromaticity (x, y).
Color shares_of(const Light& light, double x, double y) {
  const auto [rx, ry, gx, gy, bx, by] = light.primaries;
  const double area = (rx - bx) * (gy - by) - (gx - bx) * (ry - by);
  const double red = ((x - bx) * (gy - by) - (gx - bx) * (y - by)) / area;
  const double green = ((rx - bx) * (y - by) - (x - bx) * (ry - by)) / area;
  return {red, green, 1 - red - green};
}

}  // namespace

double light_of_signal(Transfer transfer, double signal) {
  if (transfer == Transfer::Sdr) return std::pow(signal, kSdrGamma);
  if (transfer == Transfer::Hlg)
    return signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - kC) / kA) + kB) / 12;
  const double root = std::pow(signal, 1 / kM2);
  return kTopOfPq * std::pow(std::max(root - kC1, 0.0) / (kC2 - kC3 * root), 1 / kM1);
}

double signal_of_light(Transfer transfer, double light) {
  const double share = std::min(transfer == Transfer::Pq ? light / kTopOfPq : light, 1.0);
  if (transfer == Transfer::Sdr) return std::pow(share, 1 / kSdrGamma);
  if (transfer == Transfer::Hlg)
    return share <= 1.0 / 12 ? std::sqrt(3 * share) : kA * std::log(12 * share - kB) + kC;
  const double power = std::pow(share, kM1);
  return std::pow((kC1 + kC2 * power) / (1 + kC3 * power), kM2);
}

double hlg_display_gain(double scene) { return kTopOfHlg * std::pow(scene, kHlgGamma - 1); }

double hlg_scene_gain(double displayed) {
  return std::pow(displayed / kTopOfHlg, 1 / kHlgGamma - 1) / kTopOfHlg;
}

double tone_mapped(const Light& source, double light) {
  if (!source.is_hdr() || source.peak <= kWhite) return std::min(light, 1.0);
  const double peak = signal_of_light(Transfer::Pq, source.peak / kWhite);
  const double top = signal_of_light(Transfer::Pq, 1) / peak, knee = 1.5 * top - 0.5;
  const double signal = std::min(signal_of_light(Transfer::Pq, light) / peak, 1.0);
  if (signal < knee) return light;
  // With this knee, BT.2390's spline is a plain cubic that ends level.
  return light_of_signal(Transfer::Pq, peak * (top - (top - knee) * std::pow((1 - signal) / (1 - knee), 3)));
}

std::array<double, 9> between_primaries(const Light& from, const Light& to) {
  const auto white_in = [](const Light& light) { return shares_of(light, 0.3127, 0.3290); };
  std::array<double, 9> matrix{};
  for (std::size_t c = 0; c < 3; ++c) {
    const Color primary = shares_of(to, from.primaries[2 * c], from.primaries[2 * c + 1]);
    for (std::size_t r = 0; r < 3; ++r) matrix[3 * r + c] = primary[r] * white_in(from)[c] / white_in(to)[r];
  }
  return matrix;
}

std::uint32_t in_light(std::uint32_t argb, const Light& light) {
  if (!light.differs_from({})) return argb;
  const std::array<double, 9> mix = between_primaries({}, light);
  Color linear{};
  for (std::size_t c = 0; c < 3; ++c) {
    const double given = light_of_signal(Transfer::Sdr, (argb >> (16 - 8 * c) & 255) / 255.0);
    for (std::size_t r = 0; r < 3; ++r) linear[r] += mix[3 * r + c] * given;
  }
  const double luminance = 0.2627 * linear[0] + 0.6780 * linear[1] + 0.0593 * linear[2];
  const double gain = light.transfer == Transfer::Hlg && luminance > 0 ? hlg_scene_gain(luminance) : 1;
  std::uint32_t result = argb >> 24;
  for (const double part : linear)
    result = result << 8 | static_cast<std::uint32_t>(std::lround(
                               255 * signal_of_light(light.transfer, std::max(part * gain, 0.0))));
  return result;
}

}  // namespace gpufilters
