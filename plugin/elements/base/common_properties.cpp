// The properties that every element has.
#include "elements/base/element.hpp"

namespace gpufilters {
namespace {

GType backend_type() {
  return enum_type<Backend>("GstGpuFiltersBackend",
                            {{Backend::Auto, "auto", "CUDA, else an OpenCL GPU, else any OpenCL device"},
                             {Backend::Cuda, "cuda", "CUDA only"},
                             {Backend::OpenCl, "opencl", "OpenCL only"}});
}

GType device_type_type() {
  return enum_type<DeviceType>("GstGpuFiltersDeviceType",
                               {{DeviceType::Any, "any", "Any device"},
                                {DeviceType::Gpu, "gpu", "A GPU"},
                                {DeviceType::Cpu, "cpu", "A CPU"},
                                {DeviceType::Accelerator, "accelerator", "Another kind of device"}});
}

}  // namespace

std::vector<CommonProperty> Element::common_properties() {
  const auto request = [](Label label, auto field, auto... limits) -> CommonProperty {
    return {make_spec(label, kUpToReady, DeviceRequest{}.*field, limits...),
            [field](Element& element, const GValue* value) {
              const std::scoped_lock lock(element.mutex_);
              from_value(value, element.shared_.request.*field);
            },
            [field](Element& element, GValue* value) {
              to_value(value, element.shared(&Shared::request).*field);
            }};
  };
  const auto reading = [](Label label, std::string Shared::*field) -> CommonProperty {
    return {make_spec(label, kReadOnly, std::string()), nullptr,
            [field](Element& element, GValue* value) { to_value(value, element.shared(field)); }};
  };
  const auto set_profile = [](Element& element, const GValue* value) {
    const std::scoped_lock lock(element.mutex_);
    from_value(value, element.shared_.profile);
    if (element.shared_.host) element.shared_.host->engine().set_profiling(element.shared_.profile);
  };

  return {
      request({"backend", "Back end", "The API that runs the filter; GST_GPUFILTERS_BACKEND replaces auto"},
              &DeviceRequest::backend, backend_type()),
      request({"device-type", "Device type", "Narrows the choice of device"}, &DeviceRequest::type,
              device_type_type()),
      request(
          {"device-index", "Device index", "The device's number in gpufilters-devices, or -1 for the best"},
          &DeviceRequest::index, -1, G_MAXINT),
      reading({"active-backend", "Active back end", "The back end that was chosen"}, &Shared::backend),
      reading({"device-name", "Device name", "The device that was chosen"}, &Shared::device_name),
      {make_spec({"profile", "Profile", "Time the device's work, and post the stats before end of stream"},
                 kAnyTime, false),
       set_profile,
       [](Element& element, GValue* value) { to_value(value, element.shared(&Shared::profile)); }},
      {g_param_spec_boxed("stats", "Statistics",
                          "Frames, transfers, peak memory and, with profile, times since the start",
                          GST_TYPE_STRUCTURE, static_cast<GParamFlags>(kReadOnly)),
       nullptr,
       [](Element& element, GValue* value) { g_value_take_boxed(value, element.stats().release()); }},
  };
}

Ref<GstStructure> Element::stats() const {
  const Shared state = shared(std::identity{});
  const Usage usage = state.host ? state.host->engine().usage() : state.final_usage;
  Ref<GstStructure> stats(gst_structure_new_empty("gpufilters-stats"));
  const auto add = [&](std::initializer_list<std::pair<const char*, guint64>> fields) {
    for (const auto& [name, value] : fields)
      gst_structure_set(stats.get(), name, G_TYPE_UINT64, value, nullptr);
  };
  add({{"frames", state.host ? state.host->frames() : state.final_frames},
       {"uploads", usage.uploads},
       {"downloads", usage.downloads},
       {"bytes-uploaded", usage.bytes_uploaded},
       {"bytes-downloaded", usage.bytes_downloaded},
       {"device-memory", usage.device_memory},
       {"pinned-memory", usage.pinned_memory}});
  if (state.profile) {
    add({{"kernel-time", usage.kernel_time},
         {"upload-time", usage.upload_time},
         {"download-time", usage.download_time}});
  }
  gst_structure_set(stats.get(), "backend", G_TYPE_STRING, state.backend.c_str(), "device", G_TYPE_STRING,
                    state.device_name.c_str(), nullptr);
  return stats;
}

}  // namespace gpufilters
