#include "device/opencl/program.hpp"

#include "device/opencl/kernel_cache.hpp"
#include "os/signal_keeper.hpp"

namespace gpufilters::opencl {
namespace {

bool is_pocl(const DeviceInfo& info) { return info.platform == "Portable Computing Language"; }
bool is_nvidia(const DeviceInfo& info) { return info.platform == "NVIDIA CUDA"; }

/// kernels/common/portable.h says what each of these means.
std::string options_for(const Context& context, const DeviceInfo& info) {
  std::string options = "-cl-std=CL1.2 -w";
  if (info.shape == Shape::Cpu) options += " -DCPU_SHAPE";
  if (is_nvidia(info) || is_pocl(info)) options += " -DCOHERENT_LOADS";
  cl_uint generation = 0;
  if (is_nvidia(info) &&
      context.device.getInfo(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &generation) == CL_SUCCESS &&
      generation >= 8) {
    options += " -DNVIDIA_PTX";
  }
  return options;
}

cl::Program compile(const Context& context, const Program& program, const std::string& options) {
  cl_int result = CL_SUCCESS;
  cl::Program built(context.handle, std::string(program.opencl_source), false, &result);
  check(result, "load its kernels");
  result = built.build({context.device}, options.c_str());
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    throw DeviceError("OpenCL could not compile the " + std::string(program.name) +
                      " kernels. Update the driver or choose another device. The compiler said: " +
                      built.getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device));
  }
  check(result, "compile its kernels");
  return built;
}

std::optional<cl::Program> restore(const Context& context, const KernelCache::Binary& binary,
                                   const std::string& options) {
  cl_int result = CL_SUCCESS;
  cl::Program built(context.handle, {context.device}, {binary}, nullptr, &result);
  if (result != CL_SUCCESS || built.build({context.device}, options.c_str()) != CL_SUCCESS)
    return std::nullopt;
  return built;
}

}  // namespace

cl::Program build(const Context& context, const DeviceInfo& info, const Program& program) {
  const os::SignalKeeper signals;
  const std::string options = options_for(context, info);
  const bool driver_caches = is_nvidia(info) || is_pocl(info);
  if (driver_caches || user_cache_folder().empty()) return compile(context, program, options);

  const KernelCache cache(user_cache_folder() / "gst-gpufilters");
  const std::string key = info.platform + '\n' + info.name + '\n' + query<CL_DRIVER_VERSION>(context.device) +
                          '\n' + options + '\n' + std::string(program.opencl_source);
  if (const auto binary = cache.load(key)) {
    if (auto restored = restore(context, *binary, options)) return *restored;
  }
  cl::Program built = compile(context, program, options);
  const auto binaries = built.getInfo<CL_PROGRAM_BINARIES>();
  if (binaries.size() == 1 && !binaries.front().empty()) cache.store(key, binaries.front());
  return built;
}

}  // namespace gpufilters::opencl
