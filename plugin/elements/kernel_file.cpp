#include "elements/kernel_file.hpp"

#include <glib.h>

#include <algorithm>

#include "os/read_file.hpp"

namespace gpufilters {
namespace {

constexpr std::size_t kMostBytes = 1 << 20;

/// One byte too many, if the file has them.
std::string start_of_file(const std::string& path, const std::string& name) try {
  return os::read_file(path, kMostBytes + 1);
} catch (const os::FileError& error) {
  throw TextError(name + ": the file cannot be read: " + error.what() + ". Check location.");
}

}  // namespace

std::shared_ptr<const KernelText> read_kernel_text(const std::string& source, const std::string& location) {
  if (source.empty() && location.empty()) return nullptr;
  g_autofree char* shown = g_utf8_make_valid(location.c_str(), -1);
  const std::string name = location.empty() ? "source" : shown;
  const std::string written = location.empty() ? source : start_of_file(location, name);
  if (written.size() > kMostBytes) throw TextError(name + ": the text is over the limit of 1 MiB.");
  if (const char* end = nullptr; !g_utf8_validate_len(written.data(), written.size(), &end)) {
    throw TextError(name + ":" + std::to_string(1 + std::count(written.data(), end, '\n')) +
                    ": the text is not UTF-8. Save it as that.");
  }
  return std::make_shared<KernelText>(name, written);
}

}  // namespace gpufilters
