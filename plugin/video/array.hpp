// Frames as arrays of samples, as NumPy and DLPack see them.
#pragma once

#include "video/frame.hpp"

namespace gpufilters {

/// The bytes from one sample to the next along each axis, of any sign.
struct ArraySteps {
  std::ptrdiff_t row = 0;
  std::ptrdiff_t column = 0;
  std::ptrdiff_t channel = 0;
};

/// Whether its frames are arrays: it has no subsampling, and each sample is a whole number of the host's.
bool is_array_format(const Format& format);

/// Of a frame in such a format, whose planes are evenly spaced.
ArraySteps steps_of(const FrameInfo& frame);

/// Copies the array that starts at `first` into the rows from `top` up to `bottom` of such a frame.
void copy_array(const std::byte* first, const ArraySteps& steps, std::byte* target, const FrameInfo& frame,
                int top, int bottom);

}  // namespace gpufilters
