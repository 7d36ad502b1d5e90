// The fields of the structures that kernels/embed.py makes of each kernel's parameter list. A launch must
// name every one, and give it exactly its type.
#pragma once

#include <array>
#include <concepts>

#include "device/device.hpp"

namespace gpufilters::kernel {

/// As a structure's first field, it rules out giving the others by position.
struct ByName {
  explicit ByName() = default;
};

template <typename T>
struct Value {
  template <std::same_as<T> Given>
  Value(const Given& given) : value(given) {}
  Value(bool given) requires std::same_as<T, int> : value(given ? 1 : 0) {}
  template <typename Other>
  Value(const Other&) requires(!std::same_as<Other, T> && !std::same_as<Other, bool>) = delete;

  T value;
};

struct Memory {
  Memory(const Buffer& given) : buffer(&given) {}
  /// Null if the launch does not touch it.
  Memory(const Buffer* given) : buffer(given) {}

  const Buffer* buffer;
};

}  // namespace gpufilters::kernel
