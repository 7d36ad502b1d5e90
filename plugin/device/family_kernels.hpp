#pragma once

#include <optional>
#include <vector>

#include "device/device.hpp"

namespace gpufilters {

/// One engine's kernels. A program that defines BY_FAMILY compiles sooner with FAMILY as a constant, so on a
/// CPU it is built once that is known, and again if it changes. One thread at a time uses this.
class FamilyKernels {
 public:
  struct Entry {
    Program program;  ///< Of no use once it is built, unless it goes by family.
    const char* name;
    std::span<const std::size_t> argument_sizes;
    std::unique_ptr<Kernel> kernel{};
  };

  explicit FamilyKernels(Device& device) : device_(device) {}

  std::shared_ptr<Entry> add(Entry entry);
  /// Builds all that go by family, unless they are built for this one.
  void set_family(unsigned family);
  /// Keeps this one from now on, for an engine that has frames of many formats at once.
  void fix_family(unsigned family) {
    set_family(family);
    is_fixed_ = true;
  }
  /// Before there is a family, this builds it for all.
  Kernel& built(Entry& entry) const;

 private:
  Device& device_;
  std::optional<unsigned> family_;
  bool is_fixed_ = false;
  std::vector<std::weak_ptr<Entry>> by_family_;
};

}  // namespace gpufilters
