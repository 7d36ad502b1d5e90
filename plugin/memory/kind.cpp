#include "memory/kind.hpp"

#include "device/registry.hpp"

namespace gpufilters {

const std::shared_ptr<Engine>& Opening::engine() {
  if (!opened) opened = std::make_shared<Engine>(device ? device : open_device(chosen));
  return opened;
}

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
