#include "device/opencl/pocl_cache.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "device/device_info.hpp"
#include "device/kernel_cache.hpp"
#include "os/files.hpp"

namespace gpufilters::opencl {
namespace {

namespace fs = std::filesystem;

/// Whether `folder` can be written to, or made, with room for all the kernels.
bool has_room(const fs::path& folder) {
  constexpr std::uintmax_t kNeededBytes = 16 << 20;
  std::error_code error;
  fs::path existing = fs::absolute(folder, error);
  while (existing.has_relative_path() && !fs::exists(existing, error)) existing = existing.parent_path();
  return !folder.empty() && fs::is_directory(existing, error) && os::is_open_folder(existing) &&
         fs::space(existing, error).available >= kNeededBytes;
}

/// A run under sudo can leave folders behind that PoCL then cannot use, and it fails to compile.
bool has_closed_folders(const fs::path& folder) {
  return std::ranges::any_of(os::entries_of(folder), [](const fs::path& entry) {
    std::error_code ignored;
    return fs::is_directory(entry, ignored) && !os::is_open_folder(entry);
  });
}

fs::path usual_folder() {
  const std::string chosen = os::variable("POCL_CACHE_DIR");
  if (!chosen.empty()) return chosen;
  return user_cache_folder().empty() ? fs::path() : user_cache_folder() / "pocl/kcache";
}

constexpr const char* kSpareName = "gst-gpufilters";

struct Cache {
  fs::path folder;
  bool is_spare = false;
};

/// From PoCL's start on.
Cache& cache_in_use() {
  static auto* const cache = new Cache;
  return *cache;
}

/// LLVM bitcode is a magic word and then blocks, each with its length in words as its second word.
bool is_whole_bitcode(std::ifstream& file, std::uintmax_t size) {
  std::uintmax_t at = 4;
  int blocks = 0;
  for (std::array<std::uint32_t, 2> header{}; at < size; ++blocks) {
    file.seekg(static_cast<std::streamoff>(at));
    if (!file.read(reinterpret_cast<char*>(&header), sizeof header) || header[1] == 0) break;
    at += sizeof header + std::uintmax_t{4} * header[1];
  }
  return at == size && blocks >= 3;  // The producer, the module and its strings.
}

/// PoCL's own entries are XX/HASH/program.bc and XX/HASH/KERNEL/SIZE/KERNEL.so. Nothing else is touched.
bool is_truncated_entry(const fs::path& path, int depth) {
  const bool is_bitcode = depth == 2 && path.filename() == "program.bc";
  const bool is_library =
      depth == 4 && path.extension() == ".so" && path.stem() == path.parent_path().parent_path().filename();
  if (!is_bitcode && !is_library) return false;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  std::ifstream file(path, std::ios::binary);
  return !error && file && !(is_bitcode ? is_whole_bitcode(file, size) : os::is_whole_library(path));
}

}  // namespace

std::unique_ptr<os::EnvironmentOverlay> offer_pocl_a_spare_cache() {
  Cache& cache = cache_in_use() = {usual_folder()};
  if (has_room(cache.folder) && !has_closed_folders(cache.folder)) return nullptr;

  const std::string temporary = os::variable("TMPDIR");
  for (const char* parent : {temporary.empty() ? "/tmp" : temporary.c_str(), "/var/tmp", "/dev/shm"}) {
    // PoCL loads code from its cache, so nobody else may write there.
    if (const auto own = os::private_folder(parent, kSpareName); own && has_room(*own)) {
      cache = {*own, true};
      return std::make_unique<os::EnvironmentOverlay>("POCL_CACHE_DIR", *own);
    }
  }
  return nullptr;
}

void repair_pocl_cache() {
  std::error_code walk;
  for (fs::recursive_directory_iterator entry(cache_in_use().folder, walk), end; !walk && entry != end;
       entry.increment(walk)) {
    std::error_code ignored;
    if (is_truncated_entry(entry->path(), entry.depth())) fs::remove(entry->path(), ignored);
  }
}

bool remake_pocl_cache() {
  const Cache& cache = cache_in_use();
  std::error_code error;
  if (!cache.is_spare) return fs::create_directories(cache.folder, error);
  const bool was_gone = !fs::exists(cache.folder, error);
  if (os::private_folder(cache.folder.parent_path(), kSpareName)) return was_gone;
  throw DeviceError("PoCL's cache, " + cache.folder.string() +
                    ", is no longer private. Restart the program.");
}

}  // namespace gpufilters::opencl
