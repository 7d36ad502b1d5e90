#pragma once

#include "device/device_info.hpp"
#include "os/pages.hpp"

namespace gpufilters {

inline os::Pages require_pages(std::size_t size) {
  if (os::Pages pages = os::allocate_pages(size)) return pages;
  throw DeviceError("Out of host memory: " + std::to_string(size) +
                    " bytes could not be allocated. Use smaller frames or fewer streams.");
}

}  // namespace gpufilters
