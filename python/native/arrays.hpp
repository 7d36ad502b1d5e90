// Frames out through DLPack, and arrays in.
#pragma once

#include <pybind11/pybind11.h>

#include "frame.hpp"

namespace gpufilters::python {

/// As NumPy has it: (h, w), (h, w, channels), or (channels, h, w) if the format is planar.
std::vector<std::int64_t> shape_of(const Format& format, std::int64_t height, std::int64_t width);
std::vector<std::int64_t> strides_of(const FrameInfo& frame);
/// The reverse, for an array of that shape.
ArraySteps steps_in(const Array& array, const Format& format);

/// With a CUstream, the frame's device side, ready in that stream. Otherwise its host side.
pybind11::capsule to_dlpack(std::shared_ptr<const Picture> picture, std::optional<std::uintptr_t> stream,
                            bool is_versioned);

/// The array in a capsule of either kind, which must outlive it. Also gives its type, in NumPy's words.
std::pair<Array, std::string> from_dlpack(const pybind11::capsule& capsule);

}  // namespace gpufilters::python
