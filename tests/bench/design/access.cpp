// Why kernels walk along rows and load 16 bytes at a time: one inversion of a 2160p GRAY8 frame in three
// ways.
#include "families.hpp"
#include "kernels/filter.hpp"
#include "kernels/rig.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr Program kProgram{.name = "bench-access",
                           .source = R"(
kernel void by_columns(global const uchar* source, global uchar* target) {
  const size_t i = get_global_id(0) * get_global_size(1) + get_global_id(1);
  target[i] = ~source[i];
}

kernel void by_rows(global const uchar* source, global uchar* target) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  target[i] = ~source[i];
}

kernel void by_vectors(global const uint4* source, global uint4* target) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  target[i] = ~source[i];
}
)",
                           .cuda_binary = {}};

Trial inversion(const DeviceInfo& device, const char* name, Extent threads, Bytes frame) {
  constexpr Extent kGroup{48, 4};
  auto engine = std::make_shared<Engine>(open_device(device), Timing::On);
  const std::shared_ptr<Kernel> kernel = engine->device().create_kernel(kProgram, name);
  const Grid grid{{threads.x / kGroup.x, threads.y / kGroup.y}, kGroup};
  auto rig = std::make_shared<Rig>(engine->device(), engine->queue(), frame, frame.size(),
                                   [=](const Buffer& source, const Buffer& target) {
                                     engine->queue().launch(*kernel, grid, {source, target});
                                   });
  for (std::uint8_t& level : frame) level = 255 - level;
  if (rig->output() != frame) throw std::runtime_error("The frame was not inverted.");
  return {[rig] { return rig->sample(); }};
}

}  // namespace

void add_access(Suite& suite, Checker& checker) {
  for (const Contender& device : suite.devices) {
    if (device.is_cuda()) continue;
    const auto add = [&](const std::string& way, const char* kernel, Extent threads) {
      suite.add({"design/access/" + way + "/" + device.name, [=, &device, &checker] {
                   return inversion(device.info, kernel, threads, checker.input({"gray", "GRAY8", k2160p}));
                 }});
    };
    add("column-major-scalar", "by_columns", {k2160p.height, k2160p.width});
    add("row-major-scalar", "by_rows", {k2160p.width, k2160p.height});
    add("row-major-vector", "by_vectors", {k2160p.width / 16, k2160p.height});
  }
}

}  // namespace bench
