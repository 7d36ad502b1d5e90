#pragma once

#include <filesystem>
#include <string>

namespace gpufilters {

/// For when no back end has a GPU: a sentence on each kind that Linux lists under `root`, saying what would
/// unlock it. Empty if there is none that any driver could use.
std::string advice_on_unused_gpus(const std::filesystem::path& root = "/");

}  // namespace gpufilters
