// What the reader promises for any bytes at all.
#pragma once

#include <glib.h>

#include <algorithm>
#include <cmath>

#include "calibration/calibration.hpp"

namespace gpufilters::test {

enum class Outcome { Read, Refused, BrokenPromise };

inline bool is_sound(const Calibration& c) {
  const auto is_finite = [](double number) { return std::isfinite(number); };
  return std::ranges::all_of(c.camera, is_finite) && c.camera[0] > 0 && c.camera[1] > 0 &&
         std::ranges::all_of(c.distortion, is_finite) &&
         c.distortion.size() <= (c.model == Calibration::Model::Fisheye ? 4 : 14) && std::isfinite(c.skew) &&
         ((c.width == 0 && c.height == 0) || (c.width > 0 && c.height > 0));
}

/// Any exception but a CalibrationError passes through.
inline Outcome outcome_of(std::string_view bytes) {
  try {
    return is_sound(CalibrationFile("", bytes).camera("")) ? Outcome::Read : Outcome::BrokenPromise;
  } catch (const CalibrationError& error) {
    const std::string_view message = error.what();
    const bool is_fit_to_show =
        g_utf8_validate(error.what(), -1, nullptr) && message.ends_with('.') && message.size() < 1200;
    return is_fit_to_show ? Outcome::Refused : Outcome::BrokenPromise;
  }
}

}  // namespace gpufilters::test
