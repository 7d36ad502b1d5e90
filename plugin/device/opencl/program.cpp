#include "device/opencl/program.hpp"

#include "device/kernel_cache.hpp"
#include "device/opencl/pocl_cache.hpp"
#include "os/signal_keeper.hpp"

namespace gpufilters::opencl {
namespace {

bool is_nvidia(const DeviceInfo& info) { return info.platform == "NVIDIA CUDA"; }

/// kernels/common/portable.h says what each of these means.
std::string options_for(const Context& context, const DeviceInfo& info, const Program& program) {
  // NVIDIA's compiler would keep -w for later programs, and then miss some of a user's mistakes.
  std::string options = program.is_users || is_nvidia(info) ? "-cl-std=CL1.2" : "-cl-std=CL1.2 -w";
  if (program.is_users && (ask<cl_device_fp_config>(context.device, CL_DEVICE_SINGLE_FP_CONFIG) &
                           CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (info.shape == Shape::Cpu) options += " -DCPU_SHAPE";
  if (is_nvidia(info) || is_pocl(info.platform)) options += " -DCOHERENT_LOADS";
  constexpr cl_device_info kNvidiaGeneration = 0x4000;  // CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV
  if (const cl_uint generation = is_nvidia(info) ? ask<cl_uint>(context.device, kNvidiaGeneration) : 0;
      generation >= 8)
    options += " -DNVIDIA_PTX=" + std::to_string(100 * generation);
  constexpr std::string_view kRegisters = "#define MOST_REGISTERS ";
  if (const std::size_t at = program.source.find(kRegisters);
      at != std::string_view::npos && is_nvidia(info)) {
    const std::string_view rest = program.source.substr(at + kRegisters.size());
    options.append(" -cl-nv-maxrregcount=").append(rest.substr(0, rest.find_first_not_of("0123456789")));
  }
  return options;
}

cl_int build_for_device(const Context& context, cl_program program, const std::string& options) {
  return driver().clBuildProgram(program, 1, &context.device, options.c_str(), nullptr, nullptr);
}

Handle<cl_program> compile(const Context& context, const Program& program, const std::string& options) {
  const char* text = program.source.data();
  const std::size_t size = program.source.size();
  auto built =
      create("load its kernels", driver().clCreateProgramWithSource, context.handle.get(), 1, &text, &size);
  const cl_int result = build_for_device(context, built.get(), options);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    throw CompileError("OpenCL could not compile the " + std::string(program.name) +
                           " kernels. Update the driver or choose another device.",
                       query<std::string>("compile its kernels", driver().clGetProgramBuildInfo, built.get(),
                                          context.device, CL_PROGRAM_BUILD_LOG));
  }
  check(result, "compile its kernels");
  return built;
}

Handle<cl_program> compile_on_pocl(const Context& context, const Program& program,
                                   const std::string& options) {
  remake_pocl_cache();
  try {
    return compile(context, program, options);
  } catch (const DeviceError&) {
    if (!remake_pocl_cache()) throw;
    return compile(context, program, options);
  }
}

/// Null if the driver does not take the binary.
Handle<cl_program> restore(const Context& context, const KernelCache::Binary& binary,
                           const std::string& options) {
  const unsigned char* bytes = binary.data();
  const std::size_t size = binary.size();
  Handle<cl_program> built(driver().clCreateProgramWithBinary(context.handle.get(), 1, &context.device, &size,
                                                              &bytes, nullptr, nullptr));
  return built && build_for_device(context, built.get(), options) == CL_SUCCESS ? std::move(built) : nullptr;
}

/// Empty if the driver gives none.
KernelCache::Binary binary_of(cl_program program) {
  std::size_t size = 0;
  if (driver().clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS)
    return {};
  KernelCache::Binary binary(size);
  unsigned char* bytes = binary.data();
  if (driver().clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr) != CL_SUCCESS)
    return {};
  return binary;
}

/// NVIDIA's driver stops a context's launches while it assembles a program. Another context stops nothing,
/// and leaves the result in the driver's cache.
Handle<cl_program> compile_aside(const Context& context, const DeviceInfo& info, const Program& program,
                                 const std::string& options) {
  std::optional<Context> aside;
  try {
    aside.emplace(context.device, info);
  } catch (const DeviceError&) {
    return compile(context, program, options);  // The card has no room for another.
  }
  Handle<cl_program> built = restore(context, binary_of(compile(*aside, program, options).get()), options);
  return built ? std::move(built) : compile(context, program, options);
}

}  // namespace

Handle<cl_program> build(const Context& context, const DeviceInfo& info, const Program& program) {
  const os::SignalKeeper signals;
  const std::string options = options_for(context, info, program);
  // These two drivers keep caches of their own.
  if (is_pocl(info.platform)) return compile_on_pocl(context, program, options);
  if (is_nvidia(info) && program.is_users) return compile_aside(context, info, program, options);
  const std::optional<KernelCache> cache = KernelCache::of_user();
  if (is_nvidia(info) || !cache) return compile(context, program, options);

  const std::string key = info.platform + '\n' + info.name + '\n' +
                          ask<std::string>(context.device, CL_DRIVER_VERSION) + '\n' + options + '\n' +
                          std::string(program.source);
  if (const auto binary = cache->load(key)) {
    if (auto restored = restore(context, *binary, options)) return restored;
  }
  Handle<cl_program> built = compile(context, program, options);
  if (const KernelCache::Binary binary = binary_of(built.get()); !binary.empty()) cache->store(key, binary);
  return built;
}

}  // namespace gpufilters::opencl
