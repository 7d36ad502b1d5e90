// Frames out through DLPack, and arrays in.
#pragma once

#include <pybind11/pybind11.h>

#include "frame.hpp"

namespace gpufilters::python {

/// As NumPy has it: (h, w), (h, w, channels), or (channels, h, w) if the format is planar.
std::vector<std::int64_t> shape_of(const Format& format, std::int64_t height, std::int64_t width);
/// For an array of that shape.
ArraySteps steps_in(const Array& array, const Format& format);

/// Of a frame in an array's format.
Values values_of(const Picture& picture);

/// Their host side, once that is ready.
pybind11::buffer_info host_side(const Values& values);
/// With a CUstream, their device side, ready in that stream. Otherwise their host side.
pybind11::capsule to_dlpack(std::shared_ptr<const Values> values, std::optional<std::uintptr_t> stream,
                            bool is_versioned);

/// The array in a capsule of either kind, which must outlive it. Also gives its type, in NumPy's words.
std::pair<Array, std::string> from_dlpack(const pybind11::capsule& capsule);

}  // namespace gpufilters::python
