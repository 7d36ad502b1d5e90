#pragma once

#include "filters/common/converter.hpp"
#include "filters/kernel/shader.hpp"

namespace gpufilters {

struct UsersFilterSettings {
  /// The one that runs, or that soon may.
  std::shared_ptr<const KernelText> text;
  std::array<double, kernel::SHADING_PARAMETERS> parameters{};
};

/// Runs a user's function on each pixel. With none it copies or converts.
class UsersFilter {
 public:
  using Settings = UsersFilterSettings;

  /// A frame's place in its stream.
  struct Turn {
    int index = 0;
    double seconds = 0;
  };

  explicit UsersFilter(Engine& engine);

  /// For the frames that follow, once they are prepared with its text. If that throws, nothing has changed.
  void take(const Shader& shader);
  [[nodiscard]] const Shader& shader() const { return shader_; }
  /// The next frame is its own `previous`.
  void forget() { remembers_ = false; }

  void reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
               const Settings& settings);
  void run(const Frame& source, const Frame& target, const Settings& settings) {
    run(source, target, settings, {0, 0});
  }
  void run(const Frame& source, const Frame& target, const Settings& settings, Turn turn);
  Converter& converter() { return converter_; }

 private:
  Engine& engine_;
  Copier copier_;
  Converter converter_;
  Shader shader_;
  std::optional<Launcher<kernel::ShadeFrame>> shade_;
  std::array<Scratch<>, 2> history_;  ///< The last frame, and room for this one.
  bool remembers_ = false;
};

}  // namespace gpufilters
