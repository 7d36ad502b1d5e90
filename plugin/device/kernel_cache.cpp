#include "device/kernel_cache.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string_view>

#include "os/files.hpp"

namespace gpufilters {
namespace {

std::string digest(std::string_view bytes) { return std::to_string(std::hash<std::string_view>{}(bytes)); }

/// A file's first line. It catches damage, which could crash a driver that trusts the binary.
std::string seal(const std::string& key, std::string_view binary) {
  return digest(key + std::string(binary)) + "\n";
}

}  // namespace

std::filesystem::path user_cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0') return cache;
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') {
    return std::filesystem::path(home) / ".cache";
  }
  return {};
}

std::optional<KernelCache> KernelCache::of_user() {
  if (user_cache_folder().empty()) return std::nullopt;
  return KernelCache(user_cache_folder() / "gst-gpufilters");
}

std::filesystem::path KernelCache::file_for(const std::string& key) const {
  return folder_ / (digest(key) + ".bin");
}

std::optional<KernelCache::Binary> KernelCache::load(const std::string& key) const {
  std::ostringstream read;
  read << std::ifstream(file_for(key), std::ios::binary).rdbuf();
  const std::string contents = read.str();
  const std::string_view binary = std::string_view(contents).substr(contents.find('\n') + 1);
  if (!contents.starts_with(seal(key, binary))) return std::nullopt;
  return Binary(binary.begin(), binary.end());
}

void KernelCache::store(const std::string& key, const Binary& binary) const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  const std::optional<std::filesystem::path> draft = os::make_unique_file(folder_);
  if (!draft) return;

  const std::string_view bytes(reinterpret_cast<const char*>(binary.data()), binary.size());
  std::ofstream file(*draft, std::ios::binary);
  file << seal(key, bytes) << bytes;
  file.close();
  if (file) std::filesystem::rename(*draft, file_for(key), error);
  if (!file || error) std::filesystem::remove(*draft, error);
}

}  // namespace gpufilters
