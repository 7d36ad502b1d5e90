#pragma once

namespace gpufilters::opencl {

/// PoCL hides its device if it cannot write to its kernel cache, and aborts on a file there that is cut
/// short. This gives it a temporary folder in the first case, and removes such files, which it then makes
/// again. Call it before the platforms are listed, since that can start PoCL.
void prepare_pocl_cache();

}  // namespace gpufilters::opencl
