#include "device/cuda/driver.hpp"

#include "device/device_info.hpp"
#include "os/library.hpp"

namespace gpufilters::cuda {
namespace {

std::string describe(const Driver& api, CUresult result) {
  const char* text = nullptr;
  api.cuGetErrorString(result, &text);
  return std::string(text != nullptr ? text : "unknown error") + " (" + std::to_string(result) + ")";
}

std::string load(Driver& api) {
  const auto library = os::Library::load("libcuda.so.1");
  if (!library) return "libcuda.so.1 was not found; for an NVIDIA GPU, install nvidia-driver.";

  bool complete = true;
#define GPUFILTERS_QUOTE(name) #name
#define GPUFILTERS_FIND(function) complete &= library->find(api.function, GPUFILTERS_QUOTE(function));
  GPUFILTERS_CUDA_FUNCTIONS(GPUFILTERS_FIND)

  // A driver runs the machine code of any toolkit up to its own major version.
  int version = 0;
  if (!complete || api.cuDriverGetVersion(&version) != CUDA_SUCCESS || version / 1000 < CUDA_VERSION / 1000) {
    return "the NVIDIA driver is too old for this build; install one for CUDA " +
           std::to_string(CUDA_VERSION / 1000) + " or newer.";
  }
  const CUresult started = api.cuInit(0);
  if (started == CUDA_SUCCESS) return {};
  return "the driver did not start: " + describe(api, started) +
         "; check nvidia-smi and CUDA_VISIBLE_DEVICES.";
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

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  const char* remedy =
      result == CUDA_ERROR_OUT_OF_MEMORY
          ? "Use smaller frames or fewer streams, or free memory on the device."
          : "Restart the pipeline; if that fails too, restart the program or set backend=opencl.";
  throw DeviceError("CUDA could not " + std::string(action) + ": " + describe(driver(), result) + ". " +
                    remedy);
}

}  // namespace gpufilters::cuda
