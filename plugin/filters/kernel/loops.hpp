#pragma once

#include "filters/kernel/declarations.hpp"

namespace gpufilters::text {

/// Asks for loops over a few pixels to be unrolled, so that neighbours share what they load and convert.
/// Compilers judge a loop by its size before that sharing, and would keep it. Heavier loops are left to them,
/// since unrolling one can take a minute. `functions` are the text's own.
void unroll_neighbourhoods(Run& code, const Names& functions);

}  // namespace gpufilters::text
