#pragma once

#include <cstddef>
#include <functional>

namespace gpufilters {

/// Calls `copy(stripe, stripes)` for each stripe of a copy of `bytes`, on several threads if that pays, and
/// returns when all are done. `copy` does not throw.
void run_in_stripes(std::size_t bytes, const std::function<void(int, int)>& copy);

}  // namespace gpufilters
