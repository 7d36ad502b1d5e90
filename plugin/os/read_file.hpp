#pragma once

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>

namespace gpufilters::os {

/// Its text is the reason alone, such as "No such file or directory".
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A user's file, but no more than `most` bytes of it. A pipe or a device is not opened, as that may never
/// end.
inline std::string read_file(const std::filesystem::path& path, std::size_t most) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (!error && !is_regular_file(status))
    throw FileError(is_directory(status) ? "It is a folder" : "It is a pipe, socket or device");
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw FileError(error.message());
  std::string bytes(std::min<std::uintmax_t>(size, most), '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || file.read(bytes.data(), std::ssize(bytes)).bad())
    throw FileError(std::generic_category().message(errno));
  bytes.resize(file.gcount());
  return bytes;
}

}  // namespace gpufilters::os
