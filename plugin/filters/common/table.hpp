#pragma once

#include <span>

#include "filters/common/workspace.hpp"

namespace gpufilters {

/// Numbers that the host works out for kernels to read.
class Table {
 public:
  explicit Table(Engine& engine) : engine_(engine) {}

  /// For a filter's `reserve` or `stage`. The same numbers again cost no upload. Launches that have been
  /// submitted still see the old numbers.
  void store(Workspace& workspace, std::span<const int> numbers);
  /// False until it is stored, and after the workspace has let go of it.
  [[nodiscard]] bool exists() const { return device_.get() != nullptr && host_.get() != nullptr; }
  const Buffer& operator*() const { return *device_; }

 private:
  /// Uploads take turns with the slots of `host_`, so that numbers may change with every frame in flight.
  static constexpr std::size_t kSlots = 4;

  Engine& engine_;
  Scratch<> device_;
  Scratch<HostBuffer> host_;
  std::size_t slot_bytes_ = 0;
  std::size_t size_ = 0;  ///< Of what was last stored.
  std::array<Moment, kSlots> uploaded_;
  std::size_t stored_ = 0;
};

}  // namespace gpufilters
