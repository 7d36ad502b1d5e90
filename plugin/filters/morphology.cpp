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
  const Format& format = *frame.format;
  return !format.is_rgb() && frame.color.full_range && frame.samples('Y').step == format.sample_bytes() &&
         format.coding == Coding{format.coding.bits};
}

/// Whether the levels of `input` can go there as they are.
bool takes_levels(const FrameInfo& output, const FrameInfo& input) {
  return output.format->is_gray() && has_plain_levels(output) &&
         output.format->coding.bits == input.format->coding.bits;
}

bool has_two_steps(Operation operation) {
  return operation != Operation::Dilate && operation != Operation::Erode;
}

/// Gradient's second step reads the source, where the others' read the first step.
bool ends_in_levels(Operation operation) {
  return has_two_steps(operation) && operation != Operation::Gradient;
}

/// Its rows have whole spans.
FrameInfo working_plane(const FrameInfo& frame, const Format& gray) {
  FrameInfo plane = FrameInfo::packed(gray, round_up(frame.width, kernel::CPU_SPAN), frame.height);
  plane.color.light = frame.color.light;
  return plane.cropped({0, 0, frame.width, frame.height});
}

}  // namespace

Morphology::Morphology(Engine& engine)
    : gray_(engine),
      dilate_(engine),
      dilate_deep_(engine),
      show_levels_(engine),
      converter_(engine),
      deep_alpha_(engine) {}

void Morphology::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                         const Settings& settings) {
  gray_format_.coding = {input.format->coding.bits};
  gray_.reserve(workspace, input, output, {});
  deep_alpha_.build_for(input, output);
  if (input.format->is_deep()) {
    dilate_deep_.build();
    converter_.build(gray_format_);
  }
  const std::size_t size = working_plane(input, gray_format_).planes[0].stride * input.height;
  if (!has_plain_levels(input) || (!takes_levels(output, input) && ends_in_levels(settings.operation)))
    workspace.take(levels_, size, Workspace::Contents::Zeros);
  if (!takes_levels(output, input) || has_two_steps(settings.operation))
    workspace.take(first_step_, size, Workspace::Contents::Zeros);
}

void Morphology::run(const Frame& source, const Frame& target, const Settings& settings) {
  using enum Operation;
  const FrameInfo plane = working_plane(source.info, gray_format_);
  const Frame levels = has_plain_levels(source.info) ? source : Frame{*levels_, plane};
  if (!has_plain_levels(source.info)) gray_.run(source, levels, {});

  const Operation operation = settings.operation;
  const Frame result = takes_levels(target.info, source.info)
                           ? target
                           : Frame{ends_in_levels(operation) ? *levels_ : *first_step_, plane};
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

  if (takes_levels(target.info, source.info)) return;
  if (gray_format_.is_deep()) {
    converter_.run(result, target);
    return deep_alpha_.run(source, target);
  }
  show_levels_.over_patches(target.info, {.levels = result.buffer,
                                          .plane = layout_of(plane),
                                          .source = source.buffer,
                                          .from = levels_of(source.info, Weights::Luma).layout,
                                          .target = target.buffer,
                                          .to = layout_of(target.info)});
}

void Morphology::dilate(const Frame& source, const Frame& target, const kernel::Passes& passes,
                        kernel::Dilation how, const Frame& other) {
  constexpr int kLongestChunk = 32;
  const kernel::ByteRows rows = rows_of(source.info, 'Y');
  const kernel::Tiling tiling =
      tiling_of({rows, rows_of(target.info, 'Y'), rows.bytes, 1},
                kernel::MORPHOLOGY_BYTES - 2 * kLongestChunk * gray_format_.sample_bytes(), kernel::TILE_ROWS,
                kLongestChunk);
  const auto launch = [&](auto& launcher) {
    launcher.over_tiles(tiling, {.source = source.buffer,
                                 .target = target.buffer,
                                 .tiling = tiling,
                                 .passes = passes,
                                 .how = how,
                                 .other = other.buffer,
                                 .others = rows_of(other.info, 'Y')});
  };
  gray_format_.is_deep() ? launch(*dilate_deep_) : launch(dilate_);
}

}  // namespace gpufilters
