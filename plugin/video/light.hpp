// The curves of BT.1886, BT.2100 and BT.2390. Light counts in units of SDR's white, 203 cd/m².
#pragma once

#include <cstdint>

#include "video/color.hpp"

namespace gpufilters {

/// Between a signal from 0 to 1 and light. For HLG that is the scene's light, from 0 to 1.
double light_of_signal(Transfer transfer, double signal);
double signal_of_light(Transfer transfer, double light);

/// What a display of 1000 cd/m² multiplies HLG's scene by at this luminance, and the reverse.
double hlg_display_gain(double scene);
double hlg_scene_gain(double displayed);

/// The light of at most 1 that stands for this much.
double tone_mapped(const Light& source, double light);

/// Row by row, for linear light. White stays white.
std::array<double, 9> between_primaries(const Light& from, const Light& to);

/// An SDR colour as one that looks the same in frames of this light.
std::uint32_t in_light(std::uint32_t argb, const Light& light);

}  // namespace gpufilters
