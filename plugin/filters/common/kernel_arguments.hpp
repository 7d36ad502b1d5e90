// The structures and constants that the host shares with the kernels.
#pragma once

namespace gpufilters::kernel {

#include "arguments/binarize.h"
#include "arguments/canny.h"
#include "arguments/chart.h"
#include "arguments/count.h"
#include "arguments/flip.h"
#include "arguments/frame.h"
#include "arguments/rotate.h"
#include "arguments/sample_grid.h"

}  // namespace gpufilters::kernel
