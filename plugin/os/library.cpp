#include "os/library.hpp"

#include <dlfcn.h>

namespace gpufilters::os {

std::optional<Library> Library::open(const std::filesystem::path& name, int flags) {
  void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | flags);
  return handle != nullptr ? std::optional(Library(handle)) : std::nullopt;
}

std::optional<Library> Library::load(const std::filesystem::path& name, std::string* why_not) {
  std::optional<Library> library = open(name, 0);
  if (!library && why_not != nullptr) *why_not = dlerror();
  return library;
}

Library Library::whole_program() { return Library(RTLD_DEFAULT); }

std::optional<Library> Library::if_loaded(const std::filesystem::path& name) {
  return open(name, RTLD_NOLOAD);
}

std::filesystem::path Library::file_of(const void* address) {
  Dl_info where{};
  return dladdr(address, &where) != 0 && where.dli_fname != nullptr ? where.dli_fname : "";
}

void* Library::symbol(const char* name) const { return dlsym(handle_, name); }

}  // namespace gpufilters::os
