#pragma once

#include "application/service.hpp"

namespace gpufilters {

std::unique_ptr<Preprocessor> make_preprocessor(const TensorSettings& settings);

}  // namespace gpufilters
