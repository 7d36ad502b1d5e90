#include "filters/motion.hpp"

#include <algorithm>
#include <cmath>

#include "filters/common/layout.hpp"
#include "filters/common/tile_lists.hpp"

namespace gpufilters {
namespace {

using kernel::CLEANED_SIDE;
using kernel::CLEANING_HALO;

constexpr int kCell = kernel::MOTION_CELL;
constexpr double kMostOfTheScene = 0.6;
/// The least difference that is motion at the middle sensitivity, in levels, and its factor at either end.
constexpr double kLeastLevels = 12, kSensitivityRange = 3;

kernel::CellGrid cells_of(const FrameInfo& frame) {
  const int columns = divide_up(frame.width, kCell);
  return {columns, divide_up(frame.height, kCell), round_up(columns, CLEANED_SIDE)};
}

/// A plane of bytes, which are 1 for the cells that touch no ignored pixel.
std::vector<int> watched_cells(const FrameInfo& frame, std::span<const Rectangle> ignored) {
  const kernel::CellGrid grid = cells_of(frame);
  const std::size_t pitch = grid.pitch + 2 * CLEANING_HALO;
  std::vector<int> words(pitch * (round_up(grid.rows, CLEANED_SIDE) + 2 * CLEANING_HALO) / sizeof(int));
  const auto fill = [&](const Rectangle& area, std::byte value) {
    const kernel::Bounds bounds = bounds_within(area, frame.width, frame.height);
    if (is_empty(bounds)) return;
    for (int y = bounds.top / kCell; y < divide_up(bounds.bottom, kCell); ++y) {
      std::byte* row = &std::as_writable_bytes(std::span(words))[(y + CLEANING_HALO) * pitch + CLEANING_HALO];
      std::fill(row + bounds.left / kCell, row + divide_up(bounds.right, kCell), value);
    }
  };
  fill({0, 0, frame.width, frame.height}, std::byte{1});
  for (const Rectangle& area : ignored) fill(area, std::byte{0});
  return words;
}

int rounded(double value) { return static_cast<int>(std::lround(value)); }

}  // namespace

MotionDetector::MotionDetector(Engine& engine)
    : average_cells_(engine),
      judge_cells_(engine),
      plant_motion_(engine),
      paint_motion_(engine),
      labeller_(engine),
      watched_(engine) {}

Needs MotionDetector::needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
  const kernel::CellGrid grid = cells_of(input);
  return {.treatment = settings.output == MotionOutput::Mask ? Treatment::InPlace : Treatment::Inspected,
          .may_copy = true,
          .fields = FieldUse::AsStored,
          .state_bytes = sizeof(int) * kernel::KNOWN_PLANES * grid.pitch * grid.rows,
          .keeps_state = true};
}

void MotionDetector::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                             const Settings& settings) {
  const kernel::CellGrid grid = cells_of(input);
  const std::vector<int> watched = watched_cells(input, settings.ignored);
  const double least_side = settings.min_size * input.height / kCell;
  size_ = {input.width, input.height};
  watched_.store(workspace, watched);
  workspace.take(moving_, sizeof(int) * watched.size(), Workspace::Contents::Zeros);
  workspace.take(cells_, sizeof(int) * grid.pitch * grid.rows, Workspace::Contents::Zeros);
  workspace.take(gains_, sizeof(int) * kernel::GAIN_BINS, Workspace::Contents::Zeros);
  labeller_.reserve(workspace, {grid.columns, grid.rows},
                    {.min_area = rounded(std::ceil(least_side * least_side))});
}

void MotionDetector::run(const Job& job, const Settings& settings, double interval) {
  const FrameInfo frame = job.source.info.as_progressive();
  const kernel::CellGrid grid = cells_of(frame);
  interval = std::clamp(interval, 0.001, settings.learning_time);
  const bool is_fresh = job.state == nullptr || !learnt_for_;
  learnt_for_ = (is_fresh ? 0 : *learnt_for_) + interval;
  // The background is the mean of all frames at first, and later of the recent ones.
  const double rate = interval / std::min(*learnt_for_, settings.learning_time / 2);
  const kernel::MotionStep step{
      .is_fresh = is_fresh ? 1 : 0,
      .least = rounded(16 * kLeastLevels * std::pow(kSensitivityRange, 1 - 2 * settings.sensitivity)),
      .rate = std::clamp(rounded(2048 * rate), 1, 2048),
      .interval = rounded(1000 * interval),
      .learning = rounded(1000 * settings.learning_time)};
  average_cells_.across(
      {grid.columns, grid.rows}, {32, 8},
      {.source = job.source.buffer,
       .from = layout_of(frame),
       .to_yuv = color_matrix(frame.color_space(), {ColorModel::Yuv, true, frame.color_space().matrix}),
       .grid = grid,
       .is_fresh = step.is_fresh,
       .known = job.state,
       .cells = *cells_,
       .gains = *gains_});
  judge_cells_.across({spans(grid.columns), grid.rows}, {32, 4},
                      {.cells = *cells_,
                       .gains = *gains_,
                       .grid = grid,
                       .step = step,
                       .known = job.state,
                       .learnt = job.next_state,
                       .watched = *watched_,
                       .moving = *moving_});
  plant_motion_.in_groups({grid.pitch / CLEANED_SIDE, divide_up(grid.rows, CLEANED_SIDE)}, 64,
                          {.moving = *moving_,
                           .cells = grid,
                           .radius = std::clamp(rounded(grid.rows / 45.0), 1, CLEANING_HALO / 2 - 1),
                           .gains = *gains_,
                           .blocks = *labeller_.blocks,
                           .labels = *labeller_.labels,
                           .areas = *labeller_.areas,
                           .orders = *labeller_.orders,
                           .grid = labeller_.grid()});
  labeller_.run();
  if (settings.output != MotionOutput::Mask) return;
  const Frame& target = job.target.value();
  const kernel::FrameLayout to = layout_of(target.info);
  paint_motion_.over_patches(
      target.info,
      {.blocks = *labeller_.blocks, .grid = labeller_.grid(), .target = target.buffer, .to = to});
}

std::vector<Blob> MotionDetector::found() {
  std::vector<Blob> blobs = labeller_.found().kept;
  double total = 0;
  for (auto& [box, area, centre] : blobs) {
    box = {box.x * kCell, box.y * kCell, box.width * kCell, box.height * kCell};
    box.width = std::min(box.width, size_.x - box.x);
    box.height = std::min(box.height, size_.y - box.y);
    area = std::min<unsigned>(area * kCell * kCell, box.width * box.height);
    centre = {(centre.x + 0.5) * kCell - 0.5, (centre.y + 0.5) * kCell - 0.5};
    total += area;
  }
  if (total <= kMostOfTheScene * size_.x * size_.y) return blobs;
  learnt_for_.reset();
  return {};
}

}  // namespace gpufilters
