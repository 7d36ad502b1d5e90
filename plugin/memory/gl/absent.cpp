// Takes GLMemory's place in a build without GL.
#include "memory/kind.hpp"

namespace gpufilters {

const MemoryKind kGlMemory{.feature = "memory:GLMemory",
                           .holds = [](const Format&) { return false; },
                           .may_go_with = [](Backend) { return false; },
                           .open = [](Opening&) { return GateMaker(); }};

}  // namespace gpufilters
