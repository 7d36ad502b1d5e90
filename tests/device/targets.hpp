// The back ends that a suite runs on. GST_GPUFILTERS_BACKEND narrows them, and a missing one is a skip.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <ostream>

#include "device/engine.hpp"

namespace gpufilters::test {

enum class Target {
  Cuda,
  OpenClGpuShape,  ///< The best OpenCL device. A CPU is made to run a GPU's kernels and transfers.
  OpenClCpuShape,  ///< An OpenCL CPU, or Oclgrind.
  CudaIntegrated,  ///< These two are made to share host memory, as Jetson and integrated GPUs do.
  OpenClIntegrated,
};

inline constexpr std::array kTargets = {Target::Cuda, Target::OpenClGpuShape, Target::OpenClCpuShape};

std::ostream& operator<<(std::ostream& out, Target target);

/// Null if the machine has no such device; `why_not` then receives the reason.
std::shared_ptr<Engine> engine_for(Target target, std::string* why_not = nullptr);

class TargetTest : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override;
  Device& device() const { return engine->device(); }

  std::shared_ptr<Engine> engine;
};

}  // namespace gpufilters::test

/// Gives tests such as `Each/Suite.Name/cuda`.
#define RUN_ON_EACH_TARGET(suite) \
  INSTANTIATE_TEST_SUITE_P(Each, suite, testing::ValuesIn(kTargets), testing::PrintToStringParamName())
