#pragma once

#include "filters/kernel/tokens.hpp"

namespace gpufilters::text {

/// Asks for loops over a small neighbourhood to be unrolled, so that pixels share what they load and convert.
/// Compilers judge a loop by its size before that sharing, and would keep it.
void unroll_short_loops(Run& code);

}  // namespace gpufilters::text
