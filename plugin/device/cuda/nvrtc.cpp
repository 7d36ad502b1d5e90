// CUDA's compiler, found at run time. A toolkit may lack its header, so its few functions are declared here.
#include <cuda.h>

#include <algorithm>
#include <array>
#include <vector>

#include "device/cuda/backend.hpp"
#include "device/kernel_cache.hpp"
#include "os/environment.hpp"
#include "os/library.hpp"

namespace gpufilters::cuda {
namespace {

struct Unit;
using Result = int;
constexpr Result kCompilationFailed = 6;

/// Something that a unit has made.
struct Output {
  [[nodiscard]] std::string of(Unit* unit) const {
    std::size_t bytes = 0;
    std::string contents(size(unit, &bytes) == 0 ? bytes : 0, '\0');
    return !contents.empty() && copy(unit, contents.data()) == 0 ? contents : "";
  }

  Result (*size)(Unit*, std::size_t*) = nullptr;
  Result (*copy)(Unit*, char*) = nullptr;
};

struct Nvrtc {
  Result (*create)(Unit**, const char* text, const char* name, int headers, const void*,
                   const void*) = nullptr;
  Result (*compile)(Unit*, int count, const char* const* options) = nullptr;
  Result (*destroy)(Unit**) = nullptr;
  const char* (*describe)(Result) = nullptr;
  Output log;
  Output machine_code;
  Output ptx;
  std::string version;
  std::vector<int> architectures;  ///< From the oldest up.
  std::string problem;             ///< Empty if the rest can be used.
};

/// Of the plugin's own major version, whose machine code the driver is known to run.
std::string library_name() {
  return "libnvrtc.so." + (CUDA_VERSION / 1000 == 11 ? "11.2" : std::to_string(CUDA_VERSION / 1000));
}

std::string load(Nvrtc& api) {
  std::string why_not;
  const std::string chosen = os::variable("GST_GPUFILTERS_NVRTC");
  std::optional<os::Library> library = os::Library::load(chosen.empty() ? library_name() : chosen, &why_not);
  if (!library && chosen.empty()) library = os::Library::load("/usr/local/cuda/lib64/" + library_name());
  if (!library) return why_not;

  Result (*version)(int*, int*) = nullptr;
  Result (*count_architectures)(int*) = nullptr;
  Result (*list_architectures)(int*) = nullptr;
  const std::array found = {library->find(api.create, "nvrtcCreateProgram"),
                            library->find(api.compile, "nvrtcCompileProgram"),
                            library->find(api.destroy, "nvrtcDestroyProgram"),
                            library->find(api.describe, "nvrtcGetErrorString"),
                            library->find(api.log.size, "nvrtcGetProgramLogSize"),
                            library->find(api.log.copy, "nvrtcGetProgramLog"),
                            library->find(api.machine_code.size, "nvrtcGetCUBINSize"),
                            library->find(api.machine_code.copy, "nvrtcGetCUBIN"),
                            library->find(api.ptx.size, "nvrtcGetPTXSize"),
                            library->find(api.ptx.copy, "nvrtcGetPTX"),
                            library->find(version, "nvrtcVersion"),
                            library->find(count_architectures, "nvrtcGetNumSupportedArchs"),
                            library->find(list_architectures, "nvrtcGetSupportedArchs")};
  int major = 0;
  int minor = 0;
  int count = 0;
  if (std::ranges::count(found, false) > 0 || version(&major, &minor) != 0 ||
      count_architectures(&count) != 0)
    return "it is too old";
  api.version = std::to_string(major) + "." + std::to_string(minor);
  // NVRTC seeks this by its bare name, which finds a library that is loaded, but not one that is beside it.
  std::error_code unknown;
  const auto file =
      std::filesystem::canonical(os::Library::file_of(reinterpret_cast<void*>(version)), unknown);
  os::Library::load(file.parent_path() / ("libnvrtc-builtins.so." + api.version));
  api.architectures.resize(count);
  return count > 0 && list_architectures(api.architectures.data()) == 0 ? "" : "it knows no GPU";
}

const Nvrtc& nvrtc() {
  static const Nvrtc* const api = [] {  // Never destroyed: a compiler may run while the process exits.
    auto* loaded = new Nvrtc;
    loaded->problem = load(*loaded);
    return loaded;
  }();
  if (api->problem.empty()) return *api;
  throw DeviceError("CUDA needs NVRTC to compile a text, and that did not load: " + api->problem +
                    ". Install the CUDA Toolkit's " + library_name() +
                    ", name its file in GST_GPUFILTERS_NVRTC, or set backend=opencl.");
}

std::string translate(const Nvrtc& api, const Program& program, const std::string& target,
                      const Output& form) {
  Unit* made = nullptr;
  Result result = api.create(&made, std::string(program.source).c_str(), "program", 0, nullptr, nullptr);
  if (result != 0)
    throw DeviceError(std::string("NVRTC failed: ") + api.describe(result) + ". Install it again.");
  const std::shared_ptr<Unit> unit(made, [&api](Unit* done) { api.destroy(&done); });
  const std::array options = {target.c_str(), "--std=c++17", "--device-as-default-execution-space"};
  result = api.compile(made, options.size(), options.data());
  if (std::string module = result == 0 ? form.of(made) : ""; !module.empty()) return module;
  const std::string log = api.log.of(made).c_str();
  if (result == kCompilationFailed)
    throw CompileError("NVRTC could not compile the " + std::string(program.name) + " kernels.", log);
  throw DeviceError(std::string("NVRTC failed: ") + (result == 0 ? "it gave no code" : api.describe(result)) +
                    ". Install it again." + (log.empty() ? "" : " It said: " + log));
}

}  // namespace

void require_nvrtc() { nvrtc(); }

std::string compile(const Program& program, int architecture) {
  const Nvrtc& api = nvrtc();
  // For a GPU that is newer than NVRTC, the driver finishes the work.
  const auto above = std::ranges::upper_bound(api.architectures, architecture);
  const int known = above == api.architectures.begin() ? architecture : *std::prev(above);
  const bool is_known = known == architecture;
  const std::string target = (is_known ? "-arch=sm_" : "-arch=compute_") + std::to_string(known);

  const std::optional<KernelCache> cache = KernelCache::of_user();
  const std::string key = "NVRTC " + api.version + '\n' + target + '\n' + std::string(program.source);
  if (const auto binary = cache ? cache->load(key) : std::nullopt) return {binary->begin(), binary->end()};
  std::string module = translate(api, program, target, is_known ? api.machine_code : api.ptx);
  if (cache) cache->store(key, {module.begin(), module.end()});
  return module;
}

}  // namespace gpufilters::cuda
