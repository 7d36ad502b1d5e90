// gpufilters._native, which _native.pyi describes.
#include <pybind11/chrono.h>
#include <pybind11/stl.h>

#include "arrays.hpp"
#include "gil.hpp"
#include "os/process.hpp"
#include "pipeline.hpp"

namespace py = pybind11;

namespace gpufilters::python {
namespace {

/// A method that may wait, as one that lets other threads run.
template <typename Result, typename... Arguments>
auto releasing_gil(Result (Pipeline::*method)(Arguments...)) {
  return [method](Pipeline& self, Arguments... arguments) -> Result {
    if constexpr (std::is_void_v<Result>) {
      without_gil([&] { (self.*method)(arguments...); });
    } else {
      Result result;
      without_gil([&] { result = (self.*method)(arguments...); });
      return result;
    }
  };
}

void define_errors(py::module_& module) {
  // They live for ever, as the module does.
  static PyObject* const error = PyErr_NewExceptionWithDoc(
      "gpufilters.Error", "A pipeline has failed. The text says what happened and what to do.", nullptr,
      nullptr);
  static PyObject* const argument_error = PyErr_NewExceptionWithDoc(
      "gpufilters.ArgumentError",
      "An array, a format or a setting cannot be used. The text says what to change.",
      py::make_tuple(py::handle(error), py::handle(PyExc_TypeError), py::handle(PyExc_ValueError)).ptr(),
      nullptr);
  module.attr("Error") = py::handle(error);
  module.attr("ArgumentError") = py::handle(argument_error);
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const py::builtin_exception&) {
      throw;
    } catch (const std::invalid_argument& failure) {
      PyErr_SetString(argument_error, failure.what());
    } catch (const std::runtime_error& failure) {
      PyErr_SetString(error, failure.what());
    }
  });
}

void define_formats(py::module_& module) {
  py::class_<Format>(module, "Format")
      .def_readonly("name", &Format::name)
      .def_property_readonly("dtype", [](const Format& self) { return self.is_deep() ? "uint16" : "uint8"; })
      .def_property_readonly("is_bayer", &Format::is_bayer)
      .def("shape", shape_of);
  py::dict formats;
  for (const std::span<const Format> kind : {raw_formats(), bayer_formats()}) {
    for (const Format& format : kind) {
      if (is_array_format(format))
        formats[py::cast(format.name)] = py::cast(&format, py::return_value_policy::reference);
    }
  }
  module.attr("FORMATS") = formats;
  module.attr("LARGEST_SIDE") = kMaxFrameSide;
}

py::buffer_info host_side(const Picture& self) {
  const FrameInfo& frame = self.info;
  const std::vector<std::int64_t> shape = shape_of(*frame.format, frame.height, frame.width);
  return {const_cast<std::byte*>(self.service.bytes_of(self.buffer.get())),
          frame.format->sample_bytes(),
          frame.format->is_deep() ? "H" : "B",
          std::ssize(shape),
          shape,
          strides_of(frame)};
}

void define_arrays(py::module_& module) {
  py::class_<Picture, std::shared_ptr<Picture>>(module, "Picture", py::buffer_protocol())
      .def_property_readonly("format", [](const Picture& self) { return self.info.format->name; })
      .def_property_readonly(
          "shape",
          [](const Picture& self) { return shape_of(*self.info.format, self.info.height, self.info.width); })
      .def_readonly("time", &Picture::time)
      .def_property_readonly("cuda_device",
                             [](const Picture& self) {
                               const DeviceInfo& device = self.service.device_of(self.buffer.get());
                               return device.backend == Backend::Cuda ? std::optional(device.index)
                                                                      : std::nullopt;
                             })
      .def("bring_to_host",
           [](const Picture& self) {
             without_gil([&] { static_cast<void>(self.service.bytes_of(self.buffer.get())); });
           })
      .def("to_dlpack", to_dlpack)
      .def_buffer(host_side);

  py::class_<Array>(module, "Array")
      .def(py::init(
          [](std::uintptr_t first, std::vector<std::int64_t> shape, std::vector<std::int64_t> strides) {
            return Array{reinterpret_cast<const std::byte*>(first), std::move(shape), std::move(strides)};
          }))
      .def_readonly("shape", &Array::shape);
  module.def("from_dlpack", from_dlpack);
}

void define_pipeline(py::module_& module) {
  py::class_<Pipeline>(module, "Pipeline")
      .def(py::init([](const std::string& description, bool is_fed) {
        std::unique_ptr<Pipeline> made;
        without_gil([&] { made = std::make_unique<Pipeline>(description, is_fed); });
        return made;
      }))
      .def("start", releasing_gil(&Pipeline::start))
      .def("stop", releasing_gil(&Pipeline::stop))
      .def("set_formats", releasing_gil(&Pipeline::set_formats))
      .def("set", releasing_gil(&Pipeline::set))
      .def("get", releasing_gil(&Pipeline::get))
      .def("take_warnings", &Pipeline::take_warnings)
      .def("uploads_and_downloads", &Pipeline::uploads_and_downloads)
      .def("pull", releasing_gil(&Pipeline::pull))
      .def("has_ended", &Pipeline::has_ended)
      .def("cuda_stream", releasing_gil(&Pipeline::cuda_stream))
      .def("take", releasing_gil(&Pipeline::take))
      .def("push", releasing_gil(&Pipeline::push));
}

}  // namespace
}  // namespace gpufilters::python

PYBIND11_MODULE(_native, module) {
  using namespace gpufilters::python;
  gpufilters::os::expect_exit_on_this_thread();
  module.attr("VERSION") = GPUFILTERS_VERSION;
  define_errors(module);
  define_formats(module);
  define_arrays(module);
  define_pipeline(module);
}
