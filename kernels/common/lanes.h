// Lanes: SPAN neighbouring ints that one thread works on at once. Arithmetic, shifts and comparisons act on
// each lane; a comparison gives a Mask. A CPU has 16 lanes in a vector register. A GPU has 4, which makes
// a warp's accesses contiguous for pixels of 1 to 4 bytes.
//
// Loads and stores take a byte address that is a multiple of the element's size. Those of bytes, shorts and
// triples also want the first lane's column to be a multiple of 4 and the row to start on a word.
#pragma once

#include "common/portable.h"

#ifdef CPU_SHAPE
#include "common/lanes_cpu.h"
#else
#include "common/lanes_gpu.h"
#endif

FUNCTION Lanes byte_of(Lanes words, int index) { return words >> 8 * index & 255; }
FUNCTION Lanes absolute(Lanes values) { return max(values, -values); }
/// Oclgrind 21.10 miscomputes OpenCL's own `clamp` of a vector between scalars.
FUNCTION Lanes bounded(Lanes values, int low, int high) { return min(max(values, (Lanes)low), (Lanes)high); }
