#pragma once

#include "elements/base/caps.hpp"
#include "elements/compositor/scene.hpp"

namespace gpufilters {

/// A compositor's fixed output, or empty caps if `downstream` takes none. It has the format and colours of
/// `kept` as far as it can, or if that is null, of the largest picture. `rules` need no motion.
Ref<GstCaps> choose_mixed_caps(const Scene& scene, const MixerSettings& settings, GstCaps* kept,
                               GstCaps* downstream, CapsRules rules);

}  // namespace gpufilters
