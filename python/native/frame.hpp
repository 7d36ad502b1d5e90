#pragma once

#include <optional>

#include "application/service.hpp"

namespace gpufilters::python {

/// A frame that a pipeline has given. Nobody writes to it while this lives.
struct Picture {
  const Service& service;
  Ref<GstBuffer> buffer;
  FrameInfo info;
  std::optional<double> time;
};

/// An array that is to be filtered, for as long as its owner lives.
struct Array {
  const std::byte* first = nullptr;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  ///< In bytes.
  bool is_on_device = false;
};

}  // namespace gpufilters::python
