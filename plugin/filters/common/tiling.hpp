// Describes planes to the kernels that use kernels/common/rows.h.
#pragma once

#include "kernel_arguments.hpp"
#include "video/frame.hpp"

namespace gpufilters {

/// The same plane of a source and of a target.
struct PlanePair {
  kernel::ByteRows from;
  kernel::ByteRows to;
  int width;
  int channels;
  kernel::Area part{0, 0, width, to.height};  ///< That is to be made. It is not empty.
};

kernel::ByteRows byte_rows(std::size_t offset, std::size_t stride, int bytes, int height);

/// The plane that starts with this component. It is not packed 4:2:2.
kernel::ByteRows rows_of(const FrameInfo& frame, char component);

/// Tiles of about equal width, a `multiple` of pixels that is at most `most_width`.
kernel::Tiling tiling_of(const PlanePair& planes, int most_width, int tile_height, int multiple = 16);

}  // namespace gpufilters
