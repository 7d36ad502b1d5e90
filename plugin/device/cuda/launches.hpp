#pragma once

#include <chrono>
#include <string>
#include <unordered_map>
#include <vector>

#include "device/cuda/resources.hpp"

namespace gpufilters::cuda {

/// Launches that wait to be submitted together. Pools recycle their frames, so the same ones come again, and
/// from then on they go as one graph, which costs the host about as much as one launch.
class Launches {
 public:
  explicit Launches(ContextPtr context) : context_(std::move(context)) {}

  /// More than this many are not worth remembering.
  [[nodiscard]] bool is_full() const { return waiting_.size() > kMostInGraph; }
  void add(const CudaKernel& kernel, const Grid& grid, std::initializer_list<Argument> arguments);
  /// Afterwards none is waiting, even if it throws.
  void submit(CUstream stream);
  void forget() noexcept;

 private:
  static constexpr std::size_t kMostInGraph = 16;
  static constexpr std::size_t kMostArguments = 24;

  struct Launch {
    CUfunction function;
    Grid grid;
    bool may_start_early;
    std::array<std::size_t, kMostArguments> offsets{};  ///< Of its arguments in `record_`.
  };
  using Graph = Handle<CUgraphExec>;
  using Clock = std::chrono::steady_clock;
  struct Known {
    Clock::time_point latest;
    std::unique_ptr<Graph> graph{};
  };
  using Locations = std::array<void*, kMostArguments>;

  [[nodiscard]] Locations locations_of(const Launch& launch);
  void launch_alone(const Launch& launch, CUstream stream);
  /// Null the first time that it meets these launches, and where a graph would be slower.
  const Graph* find_graph();
  std::unique_ptr<Graph> make_graph();

  ContextPtr context_;
  std::vector<Launch> waiting_;
  std::string record_;  ///< All that tells them from others: functions, grids and arguments.
  std::unordered_map<std::string, Known> known_;
};

}  // namespace gpufilters::cuda
