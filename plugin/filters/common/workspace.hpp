#pragma once

#include <vector>

#include "device/engine.hpp"
#include "video/frame.hpp"

namespace gpufilters {

/// Working memory of a filter: a Buffer, a HostBuffer or an Image. It is empty until a Workspace takes it.
template <typename T = Buffer>
class Scratch {
 public:
  /// Null while it is empty.
  [[nodiscard]] T* get() const { return memory_.lock().get(); }
  T& operator*() const { return *std::shared_ptr<T>(memory_); }

 private:
  friend class Workspace;

  std::weak_ptr<T> memory_;
  std::size_t size_ = 0;
};

/// Owns one filter's Scratch. What a setting has once needed stays until the input's format or size changes.
class Workspace {
 public:
  enum class Contents { Any, Zeros };

  explicit Workspace(Engine& engine) : engine_(engine) {}

  /// Takes what the filter declares for these frames and settings. If that fails, what earlier settings took
  /// for the same input is still there.
  template <typename Filter>
  void prepare(Filter& filter, const FrameInfo& input, const FrameInfo& output,
               const typename Filter::Settings& settings) {
    if constexpr (requires { &Filter::reserve; }) {
      take_all_or_none(input, [&] { filter.reserve(*this, input, output, settings); });
    }
  }

  /// The same for a `reserve` that is no filter's.
  void take_all_or_none(const FrameInfo& input, const std::function<void()>& reserve);

  /// For a filter's `reserve`. Each leaves alone what is there and large enough; this one then gives false.
  bool take(Scratch<>& scratch, std::size_t size, Contents contents = Contents::Any);
  void take(Scratch<HostBuffer>& scratch, std::size_t size);
  /// It stays empty if the device has no such image.
  void take(Scratch<Image>& scratch, const ImageFormat& format);

 private:
  template <typename T>
  void keep(Scratch<T>& scratch, const std::shared_ptr<T>& memory, std::size_t size);

  Engine& engine_;
  FrameInfo input_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace gpufilters
