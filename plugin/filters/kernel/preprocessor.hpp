// C's preprocessor, without files or strings. What the compilers then get is all that the text means.
#pragma once

#include "filters/kernel/tokens.hpp"

namespace gpufilters::text {

/// What a macro makes is on the line that uses it. Throws Mistake.
Tokens preprocess(Tokens written);

/// The value of an #if's expression, whose macros are expanded. Throws Mistake.
bool is_true(Tokens condition, int line);

}  // namespace gpufilters::text
