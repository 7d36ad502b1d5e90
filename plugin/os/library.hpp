#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace gpufilters::os {

/// A shared library that is found at run time. It stays loaded until the process ends.
class Library {
 public:
  /// A bare name is sought where the system seeks libraries.
  static std::optional<Library> load(const std::filesystem::path& name, std::string* why_not = nullptr);
  /// The program with all that it links or preloads.
  static Library whole_program();
  static std::optional<Library> if_loaded(const std::filesystem::path& name);
  /// The file that holds this code. Empty if it is in none.
  static std::filesystem::path file_of(const void* address);

  /// False, and `function` null, if the library has no such symbol.
  template <typename Function>
  bool find(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(symbol(name));
    return function != nullptr;
  }

 private:
  static std::optional<Library> open(const std::filesystem::path& name, int flags);
  explicit Library(void* handle) : handle_(handle) {}
  [[nodiscard]] void* symbol(const char* name) const;

  void* handle_;
};

}  // namespace gpufilters::os
