#pragma once

#include <memory>

#include "filters/kernel/text.hpp"

namespace gpufilters {

/// What gpukernel's two properties name, or null if both are empty. Throws TextError.
std::shared_ptr<const KernelText> read_kernel_text(const std::string& source, const std::string& location);

}  // namespace gpufilters
