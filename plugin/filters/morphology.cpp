#include "filters/morphology.hpp"

#include <cmath>

#include "filters/common/layout.hpp"
#include "filters/common/tiling.hpp"

namespace gpufilters {
namespace {

/// How far the shape reaches to either side, so many rows from its middle.
int half_width(WindowShape shape, int radius, int row) {
  if (shape == WindowShape::Ellipse)
    return static_cast<int>(std::lround(std::sqrt(radius * radius - row * row)));
  return shape == WindowShape::Rectangle || row == 0 ? radius : 0;
}

/// Rows join from the middle outward, and what has joined is widened until the next row's width is left. Each
/// pass of one widening can reach three times as far as the last.
kernel::Passes passes_for(const MorphologySettings& settings) {
  const int radius = settings.size / 2;
  kernel::Passes passes{.radius = radius, .count = 1, .each = {}};
  for (int row = 0; row <= radius; ++row) {
    passes.each[passes.count - 1].reach = row;
    const int widening = half_width(settings.shape, radius, row) -
                         (row < radius ? half_width(settings.shape, radius, row + 1) : 0);
    for (int done = 0; done < widening; ++passes.count) {
      const int spacing = std::min(2 * done + 1, widening - done);
      passes.each[passes.count] = {row, spacing};
      done += spacing;
    }
  }
  return passes;
}

/// Whether its first plane holds the levels as they are.
bool has_plain_levels(const FrameInfo& frame) {
  return !frame.format->is_rgb() && frame.color.full_range && frame.samples('Y').step == 1;
}

bool is_plain_gray(const FrameInfo& frame) { return frame.format->is_gray() && has_plain_levels(frame); }

bool has_two_steps(Operation operation) {
  return operation != Operation::Dilate && operation != Operation::Erode;
}

/// Gradient's second step reads the source, where the others' read the first step.
bool ends_in_levels(Operation operation) {
  return has_two_steps(operation) && operation != Operation::Gradient;
}

/// Its rows have whole spans.
FrameInfo working_plane(const FrameInfo& frame) {
  return FrameInfo::packed(format_named("GRAY8"), round_up(frame.width, kernel::CPU_SPAN), frame.height)
      .cropped({0, 0, frame.width, frame.height});
}

}  // namespace

Morphology::Morphology(Engine& engine)
    : gray_(engine), dilate_(engine), show_levels_(engine), deep_alpha_(engine) {}

void Morphology::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                         const Settings& settings) {
  deep_alpha_.build_for(input, output);
  const std::size_t size = working_plane(input).planes[0].stride * input.height;
  if (!has_plain_levels(input) || (!is_plain_gray(output) && ends_in_levels(settings.operation)))
    workspace.take(levels_, size, Workspace::Contents::Zeros);
  if (!is_plain_gray(output) || has_two_steps(settings.operation))
    workspace.take(first_step_, size, Workspace::Contents::Zeros);
}

void Morphology::run(const Frame& source, const Frame& target, const Settings& settings) {
  using enum Operation;
  const FrameInfo plane = working_plane(source.info);
  const LevelSource luma = levels_of(source.info, Weights::Luma);
  const Frame levels = has_plain_levels(source.info) ? source : Frame{*levels_, plane};
  if (!has_plain_levels(source.info)) {
    gray_.over_patches(plane, {.source = source.buffer,
                               .from = luma.layout,
                               .weighing = luma.weighing,
                               .target = levels.buffer,
                               .to = layout_of(plane)});
  }

  const Operation operation = settings.operation;
  const Frame result =
      is_plain_gray(target.info) ? target : Frame{ends_in_levels(operation) ? *levels_ : *first_step_, plane};
  const kernel::Passes passes = passes_for(settings);
  const int inverts = operation == Dilate || operation == Close || operation == BlackHat ? 0 : -1;
  if (has_two_steps(operation)) {
    const Frame first{*first_step_, plane};
    const int sign = operation == TopHat ? -1 : operation == BlackHat || operation == Gradient ? 1 : 0;
    dilate(levels, first, passes, {inverts, 0}, levels);
    dilate(operation == Gradient ? levels : first, result, passes, {~inverts, sign},
           operation == Gradient ? first : levels);
  } else {
    dilate(levels, result, passes, {inverts, 0}, levels);
  }

  if (is_plain_gray(target.info)) return;
  show_levels_.over_patches(target.info, {.levels = result.buffer,
                                          .plane = layout_of(plane),
                                          .source = source.buffer,
                                          .from = luma.layout,
                                          .target = target.buffer,
                                          .to = layout_of(target.info)});
  deep_alpha_.run(source, target);
}

void Morphology::dilate(const Frame& source, const Frame& target, const kernel::Passes& passes,
                        kernel::Dilation how, const Frame& other) {
  constexpr int kLongestChunk = 32;
  const kernel::Tiling tiling =
      tiling_of({rows_of(source.info, 'Y'), rows_of(target.info, 'Y'), source.info.width, 1},
                kernel::MORPHOLOGY_BYTES - 2 * kLongestChunk, kernel::TILE_ROWS, kLongestChunk);
  dilate_.over_tiles(tiling, {.source = source.buffer,
                              .target = target.buffer,
                              .tiling = tiling,
                              .passes = passes,
                              .how = how,
                              .other = other.buffer,
                              .others = rows_of(other.info, 'Y')});
}

}  // namespace gpufilters
