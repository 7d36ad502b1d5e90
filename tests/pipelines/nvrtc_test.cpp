// NVRTC in a folder where the system seeks no libraries, as pip installs it. It needs no GPU.

#include <gmock/gmock.h>

#include "device/cuda/backend.hpp"
#include "os/environment.hpp"
#include "processes.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

std::string compile() {
  return gpufilters::cuda::compile({"test", "extern \"C\" __global__ void nothing() {}", {}}, 90);
}

fs::path loaded_nvrtc() {
  const std::string maps = contents_of("/proc/self/maps");
  const size_t at = maps.find("/libnvrtc.so");
  const size_t start = maps.rfind(' ', at) + 1;
  return maps.substr(start, maps.find('\n', at) - start);
}

/// Calls `body` in a new process that is told of a copy of NVRTC, and whose loader finds no builtins.
void with_a_copy_of_nvrtc(bool has_builtins_beside_it, const std::function<void()>& body) {
  std::deque<ScratchFolder> folders;
  std::deque<ScopedVariable> variables;
  if (GTEST_FLAG_GET(internal_run_death_test).empty()) {  // The new process inherits all this.
    try {
      gpufilters::cuda::require_nvrtc();
    } catch (const gpufilters::DeviceError& error) {
      GTEST_SKIP() << error.what();
    }
    const fs::path decoys = folders.emplace_back().path();
    const fs::path copies = folders.emplace_back().path();
    for (const fs::path& file : fs::directory_iterator(loaded_nvrtc().parent_path())) {
      if (!file.filename().string().starts_with("libnvrtc-builtins.so")) continue;
      std::ofstream(decoys / file.filename()).close();  // The first that is found, and no library.
      if (has_builtins_beside_it) fs::create_symlink(file, copies / file.filename());
    }
    fs::copy_file(loaded_nvrtc(), copies / "libnvrtc.so");
    fs::create_symlink(copies / "libnvrtc.so", decoys / "link.so");
    variables.emplace_back("GST_GPUFILTERS_NVRTC", (decoys / "link.so").c_str());
    variables.emplace_back("XDG_CACHE_HOME", decoys.c_str());
    variables.emplace_back("LD_LIBRARY_PATH",
                           (decoys.string() + ":" + gpufilters::os::variable("LD_LIBRARY_PATH")).c_str());
  }
  IN_A_NEW_PROCESS(body);
}

TEST(NvrtcByItsPath, FindsTheBuiltinsBesideIt) {
  with_a_copy_of_nvrtc(true, [] { EXPECT_THAT(compile(), testing::StartsWith("\177ELF")); });
}

TEST(NvrtcByItsPath, SaysThatTheBuiltinsAreMissing) {
  with_a_copy_of_nvrtc(false, [] {
    EXPECT_THAT(compile,
                testing::ThrowsMessage<gpufilters::DeviceError>(testing::HasSubstr("libnvrtc-builtins.so")));
  });
}

}  // namespace
}  // namespace support
