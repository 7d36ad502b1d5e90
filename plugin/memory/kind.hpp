// The kinds of memory that frames come and go in. A new kind is one file, and one entry in kMemoryKinds.
#pragma once

#include <array>

#include "memory/gate.hpp"

namespace gpufilters {

/// An element that is starting.
struct Opening {
  GstElement* element;
  DeviceInfo chosen;
  bool takes_any_index;
  std::shared_ptr<Device> device{};  ///< A kind sets it if that must be one in the pipeline's context.
};

struct MemoryKind {
  /// System memory, unless the features name another kind.
  static const MemoryKind& of(const GstCapsFeatures* features);

  [[nodiscard]] bool is_system() const;

  const char* feature;
  /// What its caps have besides, such as ", texture-target=2D".
  const char* fields = "";
  /// Whether it is only worth having where its gate is direct.
  bool may_be_indirect = false;
  bool (*holds)(const Format& format);
  /// Whether an element that asks for this back end may turn out to have the kind.
  bool (*may_go_with)(Backend backend);
  /// Finds what all of an element's pads share. Null if the element does not have the kind.
  GateMaker (*open)(Opening& opening);
};

extern const MemoryKind kSystemMemory;
extern const MemoryKind kCudaMemory;
extern const MemoryKind kGlMemory;

/// In the order of the caps. Gates are asked for a buffer in this order too, but system memory's
/// last: it can read any buffer, by mapping it.
inline constexpr std::array kMemoryKinds = {&kSystemMemory, &kCudaMemory, &kGlMemory};

}  // namespace gpufilters
