// gpufilters._native, which _native.pyi describes.
#include <pybind11/chrono.h>
#include <pybind11/stl.h>

#include "arrays.hpp"
#include "gil.hpp"
#include "metas.hpp"
#include "os/process.hpp"
#include "pipeline.hpp"
#include "preprocessor.hpp"
#include "stock_elements.hpp"
#include "tracks.hpp"

namespace py = pybind11;

namespace gpufilters::python {
namespace {

/// Calls what may wait, and lets other threads run meanwhile.
template <typename Action>
auto waiting(Action action) {
  if constexpr (std::is_void_v<decltype(action())>) {
    without_gil(action);
  } else {
    decltype(action()) result;
    without_gil([&] { result = action(); });
    return result;
  }
}

template <typename Result, typename... Arguments>
auto releasing_gil(Result (Pipeline::*method)(Arguments...)) {
  return [method](Pipeline& self, Arguments... arguments) {
    return waiting([&] { return (self.*method)(arguments...); });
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
      PyErr_SetString(argument_error, without_passwords(failure.what()).c_str());
    } catch (const std::runtime_error& failure) {
      PyErr_SetString(error, without_passwords(failure.what()).c_str());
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

std::optional<std::string> field_of(const Picture& self, const std::string& name) {
  const GValue* value = gst_structure_get_value(gst_caps_get_structure(self.caps.get(), 0), name.c_str());
  if (value == nullptr) return std::nullopt;
  return Ref<char>(G_VALUE_HOLDS_STRING(value) ? g_value_dup_string(value) : gst_value_serialize(value))
      .get();
}

void define_frames(py::module_& module) {
  py::class_<Picture, std::shared_ptr<Picture>>(module, "Picture")
      .def_property_readonly("format", [](const Picture& self) { return self.info.format->name; })
      .def_property_readonly("is_deep", [](const Picture& self) { return self.info.format->is_deep(); })
      .def_property_readonly("size",
                             [](const Picture& self) { return std::pair(self.info.height, self.info.width); })
      .def_readonly("time", &Picture::time)
      .def_property_readonly("duration",
                             [](const Picture& self) {
                               const GstClockTime time = GST_BUFFER_DURATION(self.buffer.get());
                               return GST_CLOCK_TIME_IS_VALID(time) ? static_cast<double>(time) / GST_SECOND
                                                                    : 0;
                             })
      .def_property_readonly("is_damaged",
                             [](const Picture& self) {
                               return GST_BUFFER_FLAG_IS_SET(self.buffer.get(), GST_BUFFER_FLAG_CORRUPTED);
                             })
      .def_property_readonly("device",
                             [](const Picture& self) {
                               const DeviceInfo& device = self.service.device_of(self.buffer.get());
                               return std::pair(name_of(device.backend), device.index);
                             })
      .def_property_readonly("boxes", boxes_of)
      .def_property_readonly("histogram", histogram_of)
      .def("field", field_of)
      .def("values", [](const Picture& self) { return std::make_shared<Values>(values_of(self)); });

  py::class_<Values, std::shared_ptr<Values>>(module, "Values", py::buffer_protocol())
      .def("bring_to_host",
           [](const Values& self) { waiting([&] { return self.service.bytes_of(self.buffer.get()); }); })
      .def("to_dlpack", to_dlpack)
      .def_buffer(host_side);

  py::class_<Array>(module, "Array")
      .def(py::init([](std::uintptr_t first, std::vector<std::int64_t> shape,
                       std::vector<std::int64_t> strides, bool is_on_device) {
        return Array{reinterpret_cast<const std::byte*>(first), std::move(shape), std::move(strides),
                     is_on_device};
      }))
      .def_readonly("shape", &Array::shape);
  module.def("from_dlpack", from_dlpack);
}

void define_pipeline(py::module_& module) {
  py::class_<Ticket>(module, "Ticket")
      .def(py::init<std::optional<double>, double, std::optional<std::pair<int, int>>, bool,
                    std::optional<std::vector<Box>>>());
  py::class_<Pipeline>(module, "Pipeline")
      .def(py::init([](const std::string& description) {
        return waiting([&] { return std::make_unique<Pipeline>(description); });
      }))
      .def("start", releasing_gil(&Pipeline::start))
      .def("stop", releasing_gil(&Pipeline::stop))
      .def("set_caps", releasing_gil(&Pipeline::set_caps))
      .def("set",
           [](Pipeline& self, const std::string& element, const Settings& settings) {
             waiting([&] { set_properties(self.bin(), element, settings); });
           })
      .def("get",
           [](Pipeline& self, const std::string& element, const std::string& property) {
             return waiting([&] { return get_property(self.bin(), element, property); });
           })
      .def("decode_only_video",
           [](Pipeline& self, bool prefers_nvidia) { decode_only_video(self.bin(), prefers_nvidia); })
      .def("take_warnings", [](Pipeline& self) { return self.news().take_warnings(); })
      .def("await_end",
           [](Pipeline& self, std::chrono::nanoseconds patience) {
             return waiting([&] { return self.news().await_end(patience); });
           })
      .def("uploads_and_downloads", &Pipeline::uploads_and_downloads)
      .def("duration", releasing_gil(&Pipeline::duration))
      .def("seek", releasing_gil(&Pipeline::seek))
      .def("send_end", releasing_gil(&Pipeline::send_end))
      .def("has_other_sinks", &Pipeline::has_other_sinks)
      .def("pull", releasing_gil(&Pipeline::pull))
      .def("take_dropped", &Pipeline::take_dropped)
      .def("has_ended", &Pipeline::has_ended)
      .def("set_inputs", releasing_gil(&Pipeline::set_inputs))
      .def("cuda_stream", releasing_gil(&Pipeline::cuda_stream))
      .def("take_array", releasing_gil(&Pipeline::take_array))
      .def("take_picture", releasing_gil(&Pipeline::take_picture))
      .def("push", releasing_gil(&Pipeline::push))
      .def("drain", releasing_gil(&Pipeline::drain))
      .def("route_tracks", route_tracks);
  module.def("check_range",
             [](const std::string& kind, const std::string& property, const std::string& text) {
               waiting([&] {
                 start_gstreamer();
                 check_range(kind, property, text);
               });
             });
  module.def("has_element", [](const std::string& kind) {
    waiting([] { start_gstreamer(); });
    return Ref<GstElementFactory>(gst_element_factory_find(kind.c_str())) != nullptr;
  });
}

void define_tracks(py::module_& module) {
  py::class_<TrackSummary>(module, "TrackSummary")
      .def_readonly("caps", &TrackSummary::caps)
      .def_readonly("packets", &TrackSummary::packets)
      .def_readonly("start", &TrackSummary::start)
      .def_readonly("end", &TrackSummary::end);
  py::class_<TrackSurvey>(module, "TrackSurvey")
      .def(py::init<Pipeline&>())
      .def("tracks", &TrackSurvey::tracks);
  module.def("muxer_takes", muxer_takes);
}

}  // namespace
}  // namespace gpufilters::python

PYBIND11_MODULE(_native, module) {
  using namespace gpufilters::python;
  gpufilters::os::expect_exit_on_this_thread();
  module.attr("VERSION") = GPUFILTERS_VERSION;
  define_errors(module);
  define_formats(module);
  define_frames(module);
  define_pipeline(module);
  define_tracks(module);
  define_preprocessor(module);
}
