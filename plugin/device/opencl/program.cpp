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
  if (program.is_users &&
      (context.device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (info.shape == Shape::Cpu) options += " -DCPU_SHAPE";
  if (is_nvidia(info) || is_pocl(info.platform)) options += " -DCOHERENT_LOADS";
  if (const cl_uint generation =
          is_nvidia(info) ? context.device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() : 0;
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

cl::Program compile(const Context& context, const Program& program, const std::string& options) try {
  cl::Program built(context.handle, std::string(program.source));
  built.build(context.device, options.c_str());
  return built;
} catch (const cl::BuildError& error) {
  if (error.err() != CL_BUILD_PROGRAM_FAILURE) throw;
  std::string log;
  for (const auto& [device, its_log] : error.getBuildLog()) log += its_log.c_str();
  throw CompileError("OpenCL could not compile the " + std::string(program.name) +
                         " kernels. Update the driver or choose another device.",
                     log);
}

cl::Program compile_on_pocl(const Context& context, const Program& program, const std::string& options) {
  remake_pocl_cache();
  try {
    return compile(context, program, options);
  } catch (const std::exception&) {
    if (!remake_pocl_cache()) throw;
    return compile(context, program, options);
  }
}

/// Nothing if the driver does not take the binary.
std::optional<cl::Program> restore(const Context& context, const KernelCache::Binary& binary,
                                   const std::string& options) try {
  cl::Program built(context.handle, {context.device}, cl::Program::Binaries{binary});
  built.build(context.device, options.c_str());
  return built;
} catch (const cl::Error&) {
  return std::nullopt;
}

/// Empty if the driver gives none.
KernelCache::Binary binary_of(const cl::Program& program) try {
  cl::Program::Binaries binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  return binaries.empty() ? KernelCache::Binary() : std::move(binaries.front());
} catch (const cl::Error&) {
  return {};
}

/// NVIDIA's driver stops a context's launches while it assembles a program. Another context stops nothing,
/// and leaves the result in the driver's cache.
cl::Program compile_aside(const Context& context, const DeviceInfo& info, const Program& program,
                          const std::string& options) {
  std::optional<Context> aside;
  try {
    aside.emplace(context.device, info);
  } catch (const DeviceError&) {
    return compile(context, program, options);  // The card has no room for another.
  }
  auto built = restore(context, binary_of(compile(*aside, program, options)), options);
  return built ? std::move(*built) : compile(context, program, options);
}

}  // namespace

cl::Program build(const Context& context, const DeviceInfo& info, const Program& program) try {
  const os::SignalKeeper signals;
  const std::string options = options_for(context, info, program);
  // These two drivers keep caches of their own.
  if (is_pocl(info.platform)) return compile_on_pocl(context, program, options);
  if (is_nvidia(info) && program.is_users) return compile_aside(context, info, program, options);
  const std::optional<KernelCache> cache = KernelCache::of_user();
  if (is_nvidia(info) || !cache) return compile(context, program, options);

  const std::string key = info.platform + '\n' + info.name + '\n' +
                          context.device.getInfo<CL_DRIVER_VERSION>() + '\n' + options + '\n' +
                          std::string(program.source);
  if (const auto binary = cache->load(key)) {
    if (auto restored = restore(context, *binary, options)) return std::move(*restored);
  }
  cl::Program built = compile(context, program, options);
  if (const KernelCache::Binary binary = binary_of(built); !binary.empty()) cache->store(key, binary);
  return built;
} catch (const cl::Error& error) {
  fail(error.err(), "compile its kernels");
}

}  // namespace gpufilters::opencl
