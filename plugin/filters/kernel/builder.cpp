#include "filters/kernel/builder.hpp"

#include "device/driver_guard.hpp"

namespace gpufilters {

ShaderBuilder::Outcome ShaderBuilder::request(const Shader& shader) {
  refuse_after_fork();
  const std::scoped_lock lock(mutex_);
  if (outcome_ && shader == latest_) return outcome_;
  const auto build = std::make_shared<std::packaged_task<void()>>([shader, device = device_] {
    if (!shader.text) return;
    const DriverGuard guard;
    Engine engine(device);  // Its own queue, which holds up no frame.
    shader.build(engine);
  });
  latest_ = shader;
  outcome_ = std::make_shared<std::shared_future<void>>(build->get_future());
  strand_.post([build, wanted = std::weak_ptr(outcome_)] {
    if (!wanted.expired()) (*build)();
  });
  return outcome_;
}

void ShaderBuilder::foresee(std::shared_ptr<const KernelText> text) {
  std::unique_lock lock(mutex_);
  if (!outcome_) return;
  const Shader shader{std::move(text), latest_.from, latest_.to};
  lock.unlock();
  request(shader);
}

}  // namespace gpufilters
