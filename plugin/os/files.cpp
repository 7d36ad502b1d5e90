#include "os/files.hpp"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace gpufilters::os {

namespace fs = std::filesystem;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    entries.push_back(*entry);
  return entries;
}

std::optional<fs::path> make_unique_file(const fs::path& folder) {
  std::string name = folder / "draft-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) return std::nullopt;
  close(descriptor);
  return name;
}

bool is_open_folder(const fs::path& folder) { return access(folder.c_str(), R_OK | W_OK | X_OK) == 0; }

bool is_open_file(const fs::path& file) { return access(file.c_str(), R_OK | W_OK) == 0; }

std::optional<fs::path> private_folder(const fs::path& parent, const std::string& stem) {
  const fs::path folder = parent / (stem + "-" + std::to_string(geteuid()));
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  const bool is_private = lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                          status.st_uid == geteuid() && (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  return is_private ? std::optional(folder) : std::nullopt;
}

bool is_whole_library(const fs::path& file) {
  std::error_code ignored;
  ElfW(Ehdr) header{};
  // A linker writes the table of sections last.
  return std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header) &&
         header.e_shoff != 0 &&
         header.e_shoff + std::uintmax_t{header.e_shnum} * header.e_shentsize <= fs::file_size(file, ignored);
}

}  // namespace gpufilters::os
