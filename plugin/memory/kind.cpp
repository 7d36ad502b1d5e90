#include "memory/kind.hpp"

namespace gpufilters {

const MemoryKind& MemoryKind::of(const GstCapsFeatures* features) {
  for (const MemoryKind* kind : kMemoryKinds) {
    if (!kind->is_system() && !gst_caps_features_is_any(features) &&
        gst_caps_features_contains(features, kind->feature))
      return *kind;
  }
  return kSystemMemory;
}

bool MemoryKind::is_system() const { return this == &kSystemMemory; }

}  // namespace gpufilters
