#include "device/cuda/launches.hpp"

#include <algorithm>
#include <utility>

namespace gpufilters::cuda {
namespace {

constexpr const char* kLaunch = "launch a kernel";

template <typename T>
std::span<const std::byte> bytes_of(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

std::span<const std::byte> value_of(const Argument& argument) {
  struct Find {
    std::span<const std::byte> operator()(const Buffer* buffer) const {
      static constexpr CUdeviceptr kNull = 0;
      return bytes_of(buffer != nullptr ? address_of(*buffer) : kNull);
    }
    std::span<const std::byte> operator()(const Image* image) const {
      return bytes_of(static_cast<const CudaImage*>(image)->texture());
    }
    std::span<const std::byte> operator()(std::span<const std::byte> bytes) const { return bytes; }
  };
  return std::visit(Find{}, argument.value);
}

/// For a launch's configuration or a graph's node.
template <typename Description>
Description with_grid(const Grid& grid) {
  Description description{};
  description.gridDimX = grid.groups.x;
  description.gridDimY = grid.groups.y;
  description.blockDimX = grid.group_size.x;
  description.blockDimY = grid.group_size.y;
  description.gridDimZ = description.blockDimZ = 1;
  return description;
}

}  // namespace

void Launches::add(const CudaKernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments) {
  if (arguments.size() > kMostArguments) throw std::length_error("A kernel has too many arguments.");
  const auto append = [this](std::span<const std::byte> bytes) {
    const std::size_t offset = record_.size();
    record_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return offset;
  };
  Launch& launch = waiting_.emplace_back(Launch{kernel.function(), grid, kernel.may_start_early()});
  append(bytes_of(launch.function));
  append(bytes_of(grid));
  std::ranges::transform(arguments, launch.offsets.begin(),
                         [&](const Argument& argument) { return append(value_of(argument)); });
}

void Launches::forget() noexcept {
  waiting_.clear();
  record_.clear();
}

void Launches::submit(CUstream stream) {
  try {
    if (const Graph* graph = find_graph()) {
      context_->call(kLaunch, driver().cuGraphLaunch, graph->get(), stream);
    } else {
      for (const Launch& launch : waiting_) launch_alone(launch, stream);
    }
  } catch (...) {
    forget();
    throw;
  }
  forget();
}

Launches::Locations Launches::locations_of(const Launch& launch) {
  Locations locations;
  std::ranges::transform(launch.offsets, locations.begin(),
                         [this](std::size_t offset) { return &record_[offset]; });
  return locations;
}

void Launches::launch_alone(const Launch& launch, CUstream stream) {
  Locations locations = locations_of(launch);
#if GPUFILTERS_CUDA_STARTS_EARLY
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  auto config = with_grid<CUlaunchConfig>(launch.grid);
  config.hStream = stream;
  config.attrs = &early;
  config.numAttrs = launch.may_start_early ? 1 : 0;
  context_->call(kLaunch, driver().cuLaunchKernelEx, &config, launch.function, locations.data(), nullptr);
#else
  const auto [groups, size] = launch.grid;
  context_->call(kLaunch, driver().cuLaunchKernel, launch.function, groups.x, groups.y, 1, size.x, size.y, 1,
                 0, stream, locations.data(), nullptr);
#endif
}

const Launches::Graph* Launches::find_graph() {
  using namespace std::chrono_literals;
  if (waiting_.size() < 2 || is_full()) return nullptr;
  const Clock::time_point now = Clock::now();
  const auto found = known_.find(record_);
  if (found == known_.end()) {
    // Settings that change with every frame never come again, and pools pair their frames in ever new ways.
    // A graph takes some 50 kB. The driver lets a running one finish.
    std::erase_if(known_, [now](const auto& entry) { return now - entry.second.latest > 5s; });
    constexpr std::size_t kMostKnown = 256;
    if (known_.size() == kMostKnown) known_.clear();
    known_.emplace(record_, Known{.latest = now});
    return nullptr;
  }
  // Long kernels that follow closely hide the host's time, and without a graph they overlap the next frame's.
  const auto is_short = [](const Launch& launch) {
    const auto [groups, size] = launch.grid;
    return std::int64_t{groups.x} * groups.y * size.x * size.y <= 1 << 17;
  };
  Known& known = found->second;
  const bool is_unhurried = now - std::exchange(known.latest, now) > 15ms;
  if (!is_unhurried && !std::ranges::all_of(waiting_, is_short)) return nullptr;
  if (!known.graph) known.graph = make_graph();
  return known.graph.get();
}

std::unique_ptr<Launches::Graph> Launches::make_graph() {
  const Handle<CUgraph> plan(context_, kLaunch, driver().cuGraphDestroy, driver().cuGraphCreate, 0);
  CUgraphNode before = nullptr;
  for (const Launch& launch : waiting_) {
    Locations locations = locations_of(launch);
    auto parameters = with_grid<CUDA_KERNEL_NODE_PARAMS>(launch.grid);
    parameters.func = launch.function;
    parameters.kernelParams = locations.data();
    const bool simply_follows = before != nullptr && !launch.may_start_early;
    CUgraphNode node = nullptr;
    context_->call(kLaunch, driver().cuGraphAddKernelNode, &node, plan.get(), &before, simply_follows ? 1 : 0,
                   &parameters);
#if GPUFILTERS_CUDA_STARTS_EARLY
    CUgraphEdgeData early{};
    early.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC;
    early.type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
    if (before != nullptr && !simply_follows)
      context_->call(kLaunch, driver().cuGraphAddDependencies, plan.get(), &before, &node, &early, 1);
#endif
    before = node;
  }
  return std::make_unique<Graph>(context_, kLaunch, driver().cuGraphExecDestroy,
                                 driver().cuGraphInstantiateWithFlags, plan.get(), 0);
}

}  // namespace gpufilters::cuda
