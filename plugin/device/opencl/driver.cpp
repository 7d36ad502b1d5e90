#include "device/opencl/driver.hpp"

namespace gpufilters::opencl {

void check(cl_int result, const char* action) {
  if (result == CL_SUCCESS) return;
  const bool out_of_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
                             result == CL_INVALID_BUFFER_SIZE;
  const std::string code = "(error " + std::to_string(result) + "). ";
  throw DeviceError(
      "OpenCL could not " + std::string(action) +
      (out_of_memory ? ": out of memory " + code + "Use smaller frames or fewer streams, or free memory."
                     : " " + code + "Restart the pipeline; if that fails too, update the OpenCL driver."));
}

Context::Context(const cl::Device& chosen, const DeviceInfo& info)
    : device(chosen), is_cpu(info.type == DeviceType::Cpu) {
  cl_int result = CL_SUCCESS;
  handle = cl::Context(chosen, nullptr, nullptr, nullptr, &result);
  check(result, "open the device");
}

void Context::check_work(cl_int result, const char* action) const {
  if (result != CL_SUCCESS) lost = true;
  check(result, action);
}

}  // namespace gpufilters::opencl
