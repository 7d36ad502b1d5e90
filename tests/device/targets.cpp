#include "device/targets.hpp"

#include "device/registry.hpp"

namespace gpufilters::test {
namespace {

/// Throws DeviceError if the machine has no such device.
DeviceInfo find_device(Target target) {
  const Backend backend =
      target == Target::Cuda || target == Target::CudaIntegrated ? Backend::Cuda : Backend::OpenCl;
  if (const Backend allowed = effective_backend(Backend::Auto);
      allowed != Backend::Auto && allowed != backend) {
    throw DeviceError("GST_GPUFILTERS_BACKEND names the other back end.");
  }
  DeviceInfo info = choose_device({.backend = backend});
  if (target == Target::OpenClGpuShape) {
    info.shape = Shape::Gpu;
    if (info.type == DeviceType::Cpu) info.shares_host_memory = false;
  } else if (target == Target::OpenClCpuShape) {
    if (info.platform != "Oclgrind") info = choose_device({.backend = backend, .type = DeviceType::Cpu});
    info.shape = Shape::Cpu;
  } else if (target != Target::Cuda) {
    info.shape = Shape::Gpu;
    info.shares_host_memory = true;
  }
  return info;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Target target) {
  constexpr std::array kNames = {"cuda", "opencl_gpu_shape", "opencl_cpu_shape", "cuda_integrated",
                                 "opencl_integrated"};
  return out << kNames.at(static_cast<std::size_t>(target));
}

std::shared_ptr<Engine> engine_for(Target target, std::string* why_not) {
  DeviceInfo info;
  try {
    info = find_device(target);
  } catch (const DeviceError& error) {
    if (why_not != nullptr) *why_not = error.what();
    return nullptr;
  }
  return std::make_shared<Engine>(open_device(info));
}

void TargetTest::SetUp() {
  std::string why_not;
  engine = engine_for(GetParam(), &why_not);
  if (!engine) GTEST_SKIP() << why_not;
}

}  // namespace gpufilters::test
