#include "filters/scale/batch.hpp"

namespace gpufilters {
namespace {

/// A grid's height is limited.
constexpr std::size_t kMostPlanes = 65000;

/// The same wherever the frame lies.
FrameInfo unplaced(FrameInfo frame) {
  frame.planes = {};
  frame.crop_x = frame.crop_y = 0;
  return frame;
}

}  // namespace

std::uint64_t distance_between(const Buffer& from, const Buffer& to) {
  return reinterpret_cast<std::uintptr_t>(to.native()) - reinterpret_cast<std::uintptr_t>(from.native());
}

ScaleBatch::ScaleBatch(Engine& engine)
    : batch_opaque_(engine),
      batch_with_alpha_(engine),
      has_one_address_space_(engine.device().info().backend == Backend::Cuda),
      weights_table_(engine),
      planes_table_(engine) {}

void ScaleBatch::start() {
  launches_.clear();
  // Plans that the last batch had no use for go, and the others' weights close up.
  if (std::erase_if(plans_, [](Planned& each) { return !std::exchange(each.is_used, false); }) == 0) return;
  weights_.clear();
  for (Planned& each : plans_) {
    each.tables = round_up(static_cast<int>(weights_.size()), kernel::CPU_SPAN);
    weights_.resize(each.tables);
    weights_.insert(weights_.end(), each.plan->tables.begin(), each.plan->tables.end());
  }
  has_new_weights_ = true;
}

const ScalePlan* ScaleBatch::plan_for(const ScaleTask& task) {
  const ScaleTask key{unplaced(task.input), unplaced(task.output), task.fitting, task.method, task.antialias};
  auto found = std::ranges::find_if(plans_, [&](const Planned& each) { return each.plan->task == key; });
  if (found == plans_.end()) {
    found = plans_.insert(found, {std::make_unique<ScalePlan>(key, false),
                                  round_up(static_cast<int>(weights_.size()), kernel::CPU_SPAN)});
    weights_.resize(found->tables);
    weights_.insert(weights_.end(), found->plan->tables.begin(), found->plan->tables.end());
    has_new_weights_ = true;
  }
  found->is_used = true;
  const kernel::Scaling& scaling = found->plan->recipes[0].scaling;
  const bool is_weighted_apart =
      task.input.format->has('A') && task.method != ScaleMethod::Nearest && scaling.alpha.bits == 0;
  return suits_tiles(scaling) && !is_weighted_apart ? found->plan.get() : nullptr;
}

void ScaleBatch::add(const ScalePlan& plan, int source, const FrameInfo& input, const FrameInfo& picture,
                     bool is_in_frame) {
  const kernel::Scaling scaling = plan.addressed(input, picture);
  const bool has_alpha = scaling.alpha.bits != 0;
  auto launch = std::ranges::find_if(launches_, [&](const Launch& each) {
    return each.has_alpha == has_alpha && each.planes.size() < kMostPlanes &&
           (has_one_address_space_ || each.sources.size() < each.slots.size() ||
            each.sources.back() == source);
  });
  if (launch == launches_.end()) launch = launches_.insert(launch, {has_alpha});
  if (launch->sources.empty() || launch->sources.back() != source) launch->sources.push_back(source);
  const std::size_t slot = launch->sources.size() - 1;
  const int tables =
      std::ranges::find(plans_, &plan, [](const Planned& each) { return each.plan.get(); })->tables;
  for (const kernel::ScaledPlane& plane : std::span(scaling.plane).first(plan.runs.size())) {
    launch->source_of_plane.push_back(slot < launch->slots.size() ? -1 : source);
    launch->planes.push_back({.slot = slot < launch->slots.size() ? static_cast<int>(slot) : 0,
                              .distance_low = 0,
                              .distance_high = 0,
                              .is_for_frame = is_in_frame ? 1 : 0,
                              .tables = tables,
                              .tiles = divide_up(plane.width, plane.tile_width),
                              .groups = 0,
                              .blocks = 0,
                              .alpha = scaling.alpha,
                              .from_type = scaling.from_type,
                              .sample_mask = scaling.sample_mask,
                              .to_type = scaling.to_type,
                              .largest = scaling.largest,
                              .filler = scaling.filler,
                              .plane = plane});
  }
}

/// Groups get as few steps as still let all of them run at once. If they are too many for that, they are kept
/// short, so that the last ones leave little of the device idle.
void ScaleBatch::share_out(Launch& launch) const {
  const auto groups_with = [&](int steps) {
    int all = launch.groups = 0;
    for (kernel::BatchedPlane& each : launch.planes) {
      each.blocks = std::max(steps / each.plane.steps, 1);
      each.groups = each.tiles * divide_up(each.plane.height, kernel::SCALE_ROWS * each.blocks);
      launch.groups = std::max(launch.groups, each.groups);
      all += each.groups;
    }
    return all;
  };
  const int at_once = kernel::SCALE_GROUPS_PER_UNIT * batch_opaque_.compute_units();
  constexpr int kStepsOfShortGroups = 40, kStride = 10;
  if (batch_opaque_.has_cpu_shape() || groups_with(kernel::MOST_GROUP_STEPS) > at_once) {
    groups_with(batch_opaque_.has_cpu_shape() ? 1 : kStepsOfShortGroups);
    return;
  }
  for (int steps = 0; groups_with(steps) > at_once;) steps += kStride;
  static_assert(kernel::MOST_GROUP_STEPS % kStride == 0);
}

void ScaleBatch::finish(Workspace& workspace) {
  planes_.clear();
  if (launches_.empty()) return;
  if (has_new_weights_ || !weights_table_.exists()) {
    weights_.resize(round_up(static_cast<int>(weights_.size()), kernel::CPU_SPAN));
    weights_table_.store(workspace, weights_);
    has_new_weights_ = false;
  }
  for (Launch& launch : launches_) {
    share_out(launch);
    launch.first = static_cast<int>(planes_.size());
    planes_.insert(planes_.end(), launch.planes.begin(), launch.planes.end());
  }
}

/// While every source has a slot, the table stays the same from frame to frame, and needs no upload.
void ScaleBatch::bind(Workspace& workspace, std::span<const Buffer* const> buffers) {
  for (Launch& launch : launches_) {
    for (std::size_t slot = 0; slot < launch.slots.size(); ++slot)
      launch.slots[slot] = buffers[launch.sources[std::min(slot, launch.sources.size() - 1)]];
    for (std::size_t i = 0; i < launch.planes.size(); ++i) {
      if (launch.source_of_plane[i] < 0) continue;
      const std::uint64_t distance = distance_between(*launch.slots[0], *buffers[launch.source_of_plane[i]]);
      planes_[launch.first + i].distance_low = static_cast<unsigned>(distance);
      planes_[launch.first + i].distance_high = static_cast<unsigned>(distance >> 32);
    }
  }
  if (planes_.empty()) return;
  planes_table_.store(workspace, {reinterpret_cast<const int*>(planes_.data()),
                                  planes_.size() * sizeof planes_[0] / sizeof(int)});
}

void ScaleBatch::run(const Buffer& atlas, const Buffer& frame) {
  for (const Launch& launch : launches_) {
    const Extent groups{launch.groups, static_cast<int>(launch.planes.size())};
    if (launch.has_alpha) {
      batch_with_alpha_.in_groups(groups, kernel::SCALE_THREADS,
                                  {.sources = launch.slots,
                                   .planes = *planes_table_,
                                   .first = launch.first,
                                   .tables = *weights_table_,
                                   .atlas = atlas});
    } else {
      batch_opaque_.in_groups(groups, kernel::SCALE_THREADS,
                              {.sources = launch.slots,
                               .planes = *planes_table_,
                               .first = launch.first,
                               .tables = *weights_table_,
                               .atlas = atlas,
                               .frame = frame});
    }
  }
}

}  // namespace gpufilters
