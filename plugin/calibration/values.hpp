// Words, numbers and matrices from a top-level value. Everything here throws CalibrationError.
#pragma once

#include <string>
#include <vector>

#include "calibration/document.hpp"

namespace gpufilters::calibration {

struct Matrix {
  std::vector<double> numbers;  ///< Finite, row by row.
  bool is_vector = true;        ///< It has a single row or column.
  /// The line of a comma that could as well be a decimal one, as in [0,25, 0,5]; else 0.
  int doubtful_comma_line = 0;
};

/// From a map with `data`, or a plain or nested list.
Matrix matrix_of(const Node& value);

/// Empty if the value is.
std::string word_of(const Node& value);

/// Whole numbers from 0 up, of which there must be `count`.
std::vector<int> pixel_counts_of(const Node& value, std::size_t count);

}  // namespace gpufilters::calibration
