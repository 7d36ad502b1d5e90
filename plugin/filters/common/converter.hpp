#pragma once

#include <optional>

#include "filters/common/launcher.hpp"

namespace gpufilters {

/// Converts between formats, for filters that work in their input's format. It builds and allocates nothing
/// where the format stays.
class Converter {
 public:
  explicit Converter(Engine& engine) : engine_(engine) {}

  void configure(const FrameInfo& input, const FrameInfo& output);
  [[nodiscard]] bool converts() const { return staging_ != nullptr; }

  /// Only if it converts.
  void run(const Frame& source, const Frame& target);

  /// Calls `draw` with a frame of the target's size in the input's format, and gets the result to `target`.
  template <typename Draw>
  void after(const Frame& target, Draw draw) {
    if (!converts()) return draw(target);
    const Frame staged{*staging_, staged_};
    draw(staged);
    run(staged, target);
  }

 private:
  Engine& engine_;
  std::optional<Launcher<kernel::Convert>> convert_;
  FrameInfo staged_;
  std::shared_ptr<Buffer> staging_;
};

}  // namespace gpufilters
