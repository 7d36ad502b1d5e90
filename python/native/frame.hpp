#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "application/service.hpp"

namespace gpufilters::python {

/// A frame that a pipeline has given, in any format. Nobody writes to it while this lives.
struct Picture {
  const Service& service;
  Ref<GstBuffer> buffer;
  Ref<GstCaps> caps;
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

/// Values in a buffer of the plugin's, as NumPy and DLPack see them.
struct Values {
  const Service& service;
  Ref<GstBuffer> buffer;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  ///< In bytes.
  int bytes;
  bool is_float;
};

/// As Python's Box: left, top, right, bottom, label, confidence, area and centre.
using Box = std::tuple<int, int, int, int, std::optional<std::string>, std::optional<double>,
                       std::optional<unsigned>, std::optional<std::pair<double, double>>>;

/// Starts GStreamer and the package's plugin, the first time.
const Service& start_gstreamer();

}  // namespace gpufilters::python
