#pragma once

#include "filters/common/filter.hpp"
#include "filters/kernel/shader.hpp"

namespace gpufilters {

struct UsersFilterSettings {
  /// The one that runs, or that soon may.
  std::shared_ptr<const KernelText> text;
  std::array<double, kernel::SHADING_PARAMETERS> parameters{};
};

/// Runs a user's function on each pixel.
class UsersFilter {
 public:
  using Settings = UsersFilterSettings;

  explicit UsersFilter(Engine& engine) : engine_(engine) { engine.device().require_compiler(); }

  /// For the frames that follow, once they are prepared with its text. If that throws, nothing has changed.
  void take(const Shader& shader);
  [[nodiscard]] const Shader& shader() const { return shader_; }

  [[nodiscard]] Needs needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings) const;
  /// Its state is what the function has returned.
  void run(const Job& job, const Settings& settings);

 private:
  Engine& engine_;
  Shader shader_;
  std::optional<Launcher<kernel::ShadeFrame>> shade_;
};

}  // namespace gpufilters
