#pragma once

#include "application/service.hpp"

namespace gpufilters {

std::unique_ptr<Feed> make_feed(GstPad* source);

}  // namespace gpufilters
