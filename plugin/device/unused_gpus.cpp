#include "device/unused_gpus.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <vector>

#include "os/files.hpp"

namespace gpufilters {
namespace {

namespace fs = std::filesystem;

struct Family {
  std::string_view name;
  std::string_view pci_vendor;
  std::string_view kernel_drivers;  ///< For those that are not on PCI, each between spaces.
  std::string_view remedy;
  /// For a driver that does not go through /dev/dri: the variable that can hide its GPUs.
  const char* hiding_variable = nullptr;
};

constexpr auto kFamilies = std::to_array<Family>({
    {"NVIDIA", "0x10de", " nvgpu gk20a ",
     "install nvidia-driver and nvidia-opencl-icd, or give the container the GPU", "CUDA_VISIBLE_DEVICES"},
    {"AMD", "0x1002", "",
     "install ROCm's OpenCL (rocm-opencl-icd), or mesa-opencl-icd 23.1 or newer and set "
     "RUSTICL_ENABLE=radeonsi"},
    {"Intel", "0x8086", "", "install intel-opencl-icd, or mesa-opencl-icd and set RUSTICL_ENABLE=iris"},
    {"Arm Mali", "", " panfrost panthor ", "install mesa-opencl-icd and set RUSTICL_ENABLE=panfrost"},
});

std::string first_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

bool is_present(const Family& family, const fs::path& root) {
  const auto is_its_card = [&](const fs::path& device) {
    constexpr std::string_view kDisplayController = "0x03";
    return first_word(device / "class").starts_with(kDisplayController) &&
           first_word(device / "vendor") == family.pci_vendor;
  };
  const auto is_its_chip = [&](const fs::path& device) {
    std::error_code error;
    const std::string driver = fs::read_symlink(device / "driver", error).filename();
    return !error && family.kernel_drivers.find(' ' + driver + ' ') != std::string_view::npos;
  };
  return std::ranges::any_of(os::entries_of(root / "sys/bus/pci/devices"), is_its_card) ||
         std::ranges::any_of(os::entries_of(root / "sys/bus/platform/devices"), is_its_chip);
}

std::string remedy_for(const Family& family, const fs::path& root) {
  if (const char* variable = family.hiding_variable) {
    return std::getenv(variable) != nullptr ? "see that " + std::string(variable) + " names it"
                                            : std::string(family.remedy);
  }
  std::vector<fs::path> nodes = os::entries_of(root / "dev/dri");
  std::erase_if(nodes, [](const fs::path& node) { return !node.filename().string().starts_with("renderD"); });
  if (std::ranges::any_of(nodes, os::is_open_file)) return std::string(family.remedy);
  return (nodes.empty() ? "make /dev/dri available (docker run --device /dev/dri), and "
                        : "join the render group, and ") +
         std::string(family.remedy);
}

}  // namespace

std::string advice_on_unused_gpus(const fs::path& root) {
  std::string advice;
  for (const Family& family : kFamilies) {
    if (!is_present(family, root)) continue;
    advice += (advice.empty() ? "For the " : " For the ") + std::string(family.name) + " GPU, " +
              remedy_for(family, root) + ".";
  }
  return advice;
}

}  // namespace gpufilters
