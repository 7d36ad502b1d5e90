// What std::filesystem lacks. Nothing here throws.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace gpufilters::os {

/// As far as the folder can be listed.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

/// Makes an empty file in `folder`, under a name that nobody else gets.
std::optional<std::filesystem::path> make_unique_file(const std::filesystem::path& folder);

/// Whether this user may list, enter and write to `folder`.
bool is_open_folder(const std::filesystem::path& folder);

/// Whether this user may read and write the file.
bool is_open_file(const std::filesystem::path& file);

/// A folder in `parent` that is this user's alone, made if need be. Its name starts with `stem`.
std::optional<std::filesystem::path> private_folder(const std::filesystem::path& parent,
                                                    const std::string& stem);

/// Whether the file is a shared library that has not been cut short.
bool is_whole_library(const std::filesystem::path& file);

}  // namespace gpufilters::os
