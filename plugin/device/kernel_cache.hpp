#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gpufilters {

/// $XDG_CACHE_HOME, else ~/.cache; empty if neither is known.
std::filesystem::path user_cache_folder();

/// Built programs on disk. It never fails: what cannot be written, or read back whole, is simply missing.
/// Any number of processes may share a folder.
class KernelCache {
 public:
  using Binary = std::vector<unsigned char>;

  explicit KernelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The user's own, if there is a folder for it.
  static std::optional<KernelCache> of_user();

  /// `key` holds everything that the binary depends on.
  [[nodiscard]] std::optional<Binary> load(const std::string& key) const;
  void store(const std::string& key, const Binary& binary) const;

 private:
  [[nodiscard]] std::filesystem::path file_for(const std::string& key) const;

  std::filesystem::path folder_;
};

}  // namespace gpufilters
