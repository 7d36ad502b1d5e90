#pragma once

#include "filters/color/cube.hpp"

namespace gpufilters::test {

/// Any text gives tables that the kernel cannot leave, or an error that names the file.
inline bool keeps_its_promise(std::string_view text) try {
  const Cube cube = Cube::parse(text, "a.cube");
  const std::size_t side = cube.lut.cube.points;
  return side * side * side + side * side + side + 1 == static_cast<std::size_t>(cube.lut.first_curve) &&
         cube.table.size() == 2 * (cube.lut.first_curve + std::size_t{3} * cube.lut.curves.points);
} catch (const CubeError& error) {
  return std::string_view(error.what()).starts_with("a.cube:");
}

}  // namespace gpufilters::test
