#pragma once

#include "elements/base/properties.hpp"
#include "filters/common/color.hpp"

namespace gpufilters {

inline GType weights_type() {
  return enum_type<Weights>("GstGpuFiltersWeights",
                            {{Weights::Luma, "luma", "Y of YUV; BT.601 of RGB"},
                             {Weights::Bt601, "bt601", "BT.601 weights of red, green and blue"},
                             {Weights::Bt709, "bt709", "BT.709 weights of red, green and blue"},
                             {Weights::Average, "average", "The mean of red, green and blue"}});
}

}  // namespace gpufilters
