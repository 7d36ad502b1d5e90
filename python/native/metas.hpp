// What rides on a frame.
#pragma once

#include <pybind11/pybind11.h>

#include "frame.hpp"

namespace gpufilters::python {

/// Clipped to the frame.
std::vector<Box> boxes_of(const Picture& picture);
/// They take the place of the buffer's own regions and detected objects.
void replace_boxes(GstBuffer* buffer, const std::vector<Box>& boxes);

/// The fields of gpuhistogram's meta as a dictionary, or None.
pybind11::object histogram_of(const Picture& picture);

}  // namespace gpufilters::python
