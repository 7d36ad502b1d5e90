#pragma once

#include <pybind11/pybind11.h>

namespace gpufilters::python {

void define_preprocessor(pybind11::module_& module);

}  // namespace gpufilters::python
