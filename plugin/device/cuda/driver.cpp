#include "device/cuda/driver.hpp"

#include <atomic>

#include "device/beside_captures.hpp"
#include "device/device_info.hpp"
#include "os/library.hpp"
#include "os/process.hpp"

namespace gpufilters::cuda {
namespace {

std::atomic<bool> has_started = false;

std::string describe(const Driver& api, CUresult result) {
  const char* text = nullptr;
  api.cuGetErrorString(result, &text);
  return std::string(text != nullptr ? text : "unknown error") + " (" + std::to_string(result) + ")";
}

std::string load(Driver& api) {
  std::string why_not;
  const auto library = os::Library::load("libcuda.so.1", &why_not);
  if (!library && why_not.starts_with("libcuda.so.1: cannot open")) {
    return "libcuda.so.1 was not found; for an NVIDIA GPU, install nvidia-driver.";
  }
  if (!library) return "the driver did not load: " + why_not + ". Install nvidia-driver again.";

  bool complete = true;
#define GPUFILTERS_QUOTE(name) #name
#define GPUFILTERS_FIND(function) complete &= library->find(api.function, GPUFILTERS_QUOTE(function));
  GPUFILTERS_CUDA_FUNCTIONS(GPUFILTERS_FIND)
  library->find(api.cuGLGetDevices, "cuGLGetDevices_v2");
  library->find(api.cuGraphicsGLRegisterBuffer, "cuGraphicsGLRegisterBuffer");
  library->find(api.cuGraphicsGLRegisterImage, "cuGraphicsGLRegisterImage");

  // A driver runs the machine code of any toolkit up to its own major version.
  int version = 0;
  if (!complete || api.cuDriverGetVersion(&version) != CUDA_SUCCESS || version / 1000 < CUDA_VERSION / 1000) {
    return "the NVIDIA driver is too old for this build; install one for CUDA " +
           std::to_string(CUDA_VERSION / 1000) + " or newer.";
  }
  const CUresult started = api.cuInit(0);
  if (started == CUDA_SUCCESS) return {};
  return "the driver did not start: " + describe(api, started) + ". " + remedy_for(started);
}

}  // namespace

const Driver& driver() {
  // Never destroyed: frames may be freed while the process exits.
  static const Driver* const api = [] {
    auto* loaded = new Driver;
    loaded->problem = load(*loaded);
    has_started = loaded->problem.empty();
    return loaded;
  }();
  return *api;
}

const char* remedy_for(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      return "Use smaller frames or fewer streams, or free memory on the device.";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return "The plugin was built with a CUDA Toolkit that is newer than the driver, and has no machine "
             "code for this GPU. Update the driver, or build with this GPU in -Dgpu_architectures.";
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
      return "The driver cannot make code for this GPU. Build the plugin with it in -Dgpu_architectures, or "
             "set backend=opencl.";
    case CUDA_ERROR_NO_DEVICE: return "Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
    case CUDA_ERROR_STUB_LIBRARY:
      return "Install nvidia-driver, and take the toolkit's stubs folder out of LD_LIBRARY_PATH.";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return "The driver's library and its kernel module differ in version. After an update, reboot.";
    case CUDA_ERROR_NOT_INITIALIZED: return "If this process was made by fork, start a new program instead.";
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_CONTEXT_ALREADY_IN_USE:
      return "Another program has the GPU to itself. Stop it, or choose another device-index.";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      return "A GPU that drives a display limits each kernel's time. Restart the program, with smaller "
             "frames.";
    case CUDA_ERROR_ECC_UNCORRECTABLE:
      return "The GPU's memory is faulty. Look at nvidia-smi -q, and use another device.";
    default:
      return is_fatal(result) ? "Nothing works in this CUDA context any more. Restart the program; if it "
                                "recurs, run gpufilters-devices --check."
                              : "Start the pipeline again; if it recurs, run gpufilters-devices --check, or "
                                "set backend=opencl.";
  }
}

void check(CUresult result, const char* action) {
  if (result == CUDA_SUCCESS) return;
  throw DeviceError("CUDA could not " + std::string(action) + ": " + describe(driver(), result) + ". " +
                    remedy_for(result));
}

}  // namespace gpufilters::cuda

namespace gpufilters {

BesideCaptures::BesideCaptures() {
  if (is_exempt_ || !cuda::has_started || os::is_forked_from_driver_user()) return;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  is_exempt_ = cuda::driver().cuThreadExchangeStreamCaptureMode(&mode) == CUDA_SUCCESS;
  if (is_exempt_) outer_mode_ = mode;
}

BesideCaptures::~BesideCaptures() {
  if (!outer_mode_) return;
  is_exempt_ = false;
  auto mode = static_cast<CUstreamCaptureMode>(*outer_mode_);
  cuda::driver().cuThreadExchangeStreamCaptureMode(&mode);
}

}  // namespace gpufilters
