#include "device/opencl/pocl_cache.hpp"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

#include "device/opencl/kernel_cache.hpp"

namespace gpufilters::opencl {
namespace {

namespace fs = std::filesystem;

/// Whether `folder` can be written to, or made, with room for all the kernels.
bool has_room(const fs::path& folder) {
  constexpr std::uintmax_t kNeededBytes = 16 << 20;
  std::error_code error;
  fs::path existing = fs::absolute(folder, error);
  while (existing.has_relative_path() && !fs::exists(existing, error)) existing = existing.parent_path();
  std::string probe = existing / "probe-XXXXXX";
  if (folder.empty() || mkdtemp(probe.data()) == nullptr) return false;
  fs::remove(probe, error);
  return fs::space(existing, error).available >= kNeededBytes;
}

/// A run under sudo can leave folders behind that PoCL then cannot use, and it fails to compile.
bool has_closed_folders(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (entry->is_directory(ignored) && access(entry->path().c_str(), R_OK | W_OK | X_OK) != 0) return true;
  }
  return false;
}

/// PoCL loads code from its cache, so in a folder that everyone can write to it must be this user's alone.
bool make_private(const fs::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

fs::path usable_folder() {
  const char* chosen = std::getenv("POCL_CACHE_DIR");
  fs::path folder = chosen != nullptr ? chosen : user_cache_folder();
  if (chosen == nullptr && !folder.empty()) folder /= "pocl/kcache";
  if (has_room(folder) && !has_closed_folders(folder)) return folder;

  const char* temporary = std::getenv("TMPDIR");
  for (const char* parent : {temporary != nullptr ? temporary : "/tmp", "/var/tmp", "/dev/shm"}) {
    folder = fs::path(parent) / ("gst-gpufilters-" + std::to_string(geteuid()));
    if (make_private(folder) && has_room(folder)) {
      setenv("POCL_CACHE_DIR", folder.c_str(), 1);
      return folder;
    }
  }
  return {};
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

/// A linker writes the table of sections last.
bool is_whole_library(std::ifstream& file, std::uintmax_t size) {
  ElfW(Ehdr) header{};
  return file.read(reinterpret_cast<char*>(&header), sizeof header) && header.e_shoff != 0 &&
         header.e_shoff + std::uintmax_t{header.e_shnum} * header.e_shentsize <= size;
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
  return !error && file && !(is_bitcode ? is_whole_bitcode(file, size) : is_whole_library(file, size));
}

}  // namespace

void prepare_pocl_cache() {
  std::error_code walk;
  for (fs::recursive_directory_iterator entry(usable_folder(), walk), end; !walk && entry != end;
       entry.increment(walk)) {
    std::error_code ignored;
    if (is_truncated_entry(entry->path(), entry.depth())) fs::remove(entry->path(), ignored);
  }
}

}  // namespace gpufilters::opencl
