#pragma once

#include "filters/common/launcher.hpp"
#include "filters/kernel/text.hpp"

namespace gpufilters {

/// A text for a pair of formats, neither of which is bit-packed.
struct Shader {
  /// The whole program.
  [[nodiscard]] std::string source() const;
  /// Throws TextError if the compiler has found a mistake in the user's part.
  void blame_text(const CompileError& error) const;
  /// Compiles it, unless the device knows it. Throws TextError or DeviceError.
  [[nodiscard]] Launcher<kernel::ShadeFrame> load(Engine& engine) const;
  /// Also launches it over no pixel, since some drivers finish compiling only then.
  void build(Engine& engine) const;

  bool operator==(const Shader&) const = default;

  std::shared_ptr<const KernelText> text;
  const Format* from = &format_named("RGBA");
  const Format* to = from;
};

}  // namespace gpufilters
