#pragma once

#include <future>

#include "filters/kernel/shader.hpp"
#include "os/strand.hpp"

namespace gpufilters {

/// Builds shaders in the background. Nobody need wait for one, not even to destroy this. Thread-safe.
class ShaderBuilder {
 public:
  /// It holds what Shader::build threw.
  using Outcome = std::shared_ptr<const std::shared_future<void>>;

  explicit ShaderBuilder(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Begins, unless that is the latest request. An earlier one that has not begun is dropped with its
  /// outcome.
  Outcome request(const Shader& shader);
  /// Requests `text` for the latest formats, if there are any.
  void foresee(std::shared_ptr<const KernelText> text);

 private:
  std::shared_ptr<Device> device_;
  os::Strand strand_;
  std::mutex mutex_;
  Shader latest_;
  Outcome outcome_;
};

}  // namespace gpufilters
