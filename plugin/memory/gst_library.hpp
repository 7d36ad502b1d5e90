#pragma once

#include <gst/gst.h>

#include "os/library.hpp"

namespace gpufilters {

/// One of GStreamer's optional libraries. It comes from beside this process's own GStreamer, so that a second
/// installation's is not mixed in.
inline std::optional<os::Library> gstreamer_library(const char* name) {
  if (auto loaded = os::Library::if_loaded(name)) return loaded;
  std::filesystem::path core = os::Library::file_of(reinterpret_cast<void*>(&gst_init));
  return core.empty() ? std::nullopt : os::Library::load(core.replace_filename(name));
}

}  // namespace gpufilters
