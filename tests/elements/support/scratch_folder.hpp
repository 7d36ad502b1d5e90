#pragma once

#include <filesystem>

#include "support/handles.hpp"

namespace support {

/// A temporary folder that goes with everything in it.
class ScratchFolder {
 public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::string path() const { return path_; }
  std::string operator/(const char* name) const { return path_ / name; }

 private:
  std::filesystem::path path_ = take_text(g_dir_make_tmp("gpufilters-test-XXXXXX", nullptr));
};

}  // namespace support
