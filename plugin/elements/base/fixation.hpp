#pragma once

#include "elements/base/caps.hpp"

namespace gpufilters {

struct OutputChoice {
  Ref<GstCaps> caps;
  bool has_source_shape = false;  ///< As in ChosenSize.
};

/// Of the `allowed` output caps, those that lose least of the `input`, which says `source`. `downstream` is
/// all that the peer takes, in its own order: the output is in the kind of memory that it names first, if
/// that is allowed. A kind that may be indirect is preferred only where it is direct, and never changes the
/// format.
OutputChoice choose_output_caps(GstCaps* input, const VideoFormat& source, GstCaps* allowed,
                                GstCaps* downstream, const CapsRules& rules);

}  // namespace gpufilters
