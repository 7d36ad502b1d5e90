// Single samples of a frame in host memory: slow, and right for every format.
#pragma once

#include "video/frame.hpp"

namespace gpufilters {

/// Between two frames of one format and size.
void copy_sample(std::byte* target, const Field& to, const std::byte* source, const Field& from);

/// Makes every pixel opaque black. Other bits stay.
void paint_black(std::byte* data, const FrameInfo& frame);

}  // namespace gpufilters
