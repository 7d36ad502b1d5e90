// Respells a user's names, numbers and operators, so that CUDA's C++ and OpenCL C read them alike.
#pragma once

#include "filters/kernel/declarations.hpp"

namespace gpufilters::text {

/// kernels/kernel/dialect.h has these too.
inline constexpr std::string_view kNamePrefix = "user_";
inline constexpr std::string_view kFunctionPrefix = "own_";

/// Of the tokens from `first` on. `functions` are the text's own. Throws Mistake.
void respell(Run& run, int first, const Names& functions);

/// Puts each divisor from `first` to `last` through `divisor`, unless it is a number or one of `constants`.
void guard_divisors(Run& run, int first, int last, const Names& constants);

}  // namespace gpufilters::text
