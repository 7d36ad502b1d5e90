// Look-up tables in the .cube format, as Adobe specifies it and as Resolve extends it.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "kernel_arguments.hpp"

namespace gpufilters {

/// Its text names the file, the line and the cause.
class CubeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file's tables, as the kernel takes them.
struct Cube {
  /// `name` is for the messages. Both throw CubeError.
  static Cube parse(std::string_view text, const std::string& name);
  static Cube read(const std::string& path, const std::string& name);

  kernel::Lut lut{};
  std::vector<int> table;
};

}  // namespace gpufilters
