#include "device/opencl/driver.hpp"

#include "device/device_info.hpp"
#include "os/library.hpp"

namespace gpufilters::opencl {
namespace {

std::string load(Driver& api) {
  std::string why_not;
  const auto loader = os::Library::load("libOpenCL.so.1", &why_not);
  // Tools such as Oclgrind and tracers preload functions of their own.
  const os::Library program = os::Library::whole_program();
  bool complete = true;
#define GPUFILTERS_FIND(function) \
  complete &= program.find(api.function, #function) || (loader && loader->find(api.function, #function));
  GPUFILTERS_OPENCL_FUNCTIONS(GPUFILTERS_FIND)
  if (complete) return {};
  if (loader) return "libOpenCL.so.1 is older than OpenCL 1.2; install ocl-icd-libopencl1 in its place.";
  return "libOpenCL.so.1 did not load (" + why_not +
         "); install ocl-icd-libopencl1, and pocl-opencl-icd to run on the CPU or the GPU's driver.";
}

const char* remedy_for(cl_int result) {
  switch (result) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "Another program may have the device to itself. Stop it, or choose another device-index.";
    case CL_COMPILER_NOT_AVAILABLE:
    case CL_LINKER_NOT_AVAILABLE:
      return "The driver's compiler is missing. Install the whole driver, or choose another device.";
    case CL_OUT_OF_RESOURCES:
      return "The device has run out of something, or has faulted. Start the pipeline again, with smaller "
             "frames or fewer streams; if it recurs, run gpufilters-devices --check.";
    default:
      // These are the CL_INVALID_ errors, which would only come again.
      return result <= CL_INVALID_VALUE && result > -1000
                 ? "The driver refuses what the plugin asks of it. Update it or choose another device, and "
                   "report what gpufilters-devices --check says."
                 : "Start the pipeline again; if it recurs, update the OpenCL driver.";
  }
}

}  // namespace

const Driver& driver() {
  // Never destroyed: frames may be freed while the process exits.
  static const Driver* const api = [] {
    auto* loaded = new Driver;
    loaded->problem = load(*loaded);
    return loaded;
  }();
  return *api;
}

void fail(cl_int result, const char* action) {
  const bool out_of_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
                             result == CL_INVALID_BUFFER_SIZE;
  const std::string failure =
      "OpenCL could not " + std::string(action) + (out_of_memory ? ": out of memory" : "");
  throw DeviceError(
      failure + " (error " + std::to_string(result) + "). " +
      (out_of_memory ? "Use smaller frames or fewer streams, or free memory." : remedy_for(result)));
}

}  // namespace gpufilters::opencl
