#include "filters/flip.hpp"

#include <bit>

namespace gpufilters {
namespace {

/// One launch.
struct Move {
  kernel::SampleGrid from;
  kernel::SampleGrid to;
  kernel::Flipping flipping;
};

/// Moves several small elements at once, where both sides' rows start on words.
Move widened(Move move, bool is_apart) {
  const auto from = as_words(move.from);
  const auto to = as_words(move.to);
  if (!from || !to || (to->spare_bits != 0 && !is_apart)) return move;
  move.flipping.shift = std::popcount(static_cast<unsigned>(to->spare_bits));
  move.flipping.moved_bits = ~0;
  move.flipping.rows_per_element = 4 / move.from.bytes;
  move.flipping.selector = move.from.bytes == 1 ? 0x0123 : 0x1032;
  move.flipping.picked_bits = 0xffff;
  return {*from, *to, move.flipping};
}

std::vector<Move> plan(const FrameInfo& source, const FrameInfo& target, Reflections reflections,
                       bool is_apart) {
  const Format& format = *source.format;
  const kernel::Flipping plain{.reverse_columns = reflections.reverse_columns ? 1 : 0,
                               .reverse_rows = reflections.reverse_rows ? 1 : 0,
                               .selector = 0x3210,
                               .shift = 0,
                               .moved_bits = 0,
                               .rows_per_element = 1,
                               .picked_bits = 0,
                               .averaged_bits = 0,
                               .sample_type = kernel::SAMPLE_8};

  if (const auto from = pixel_pairs(source), to = pixel_pairs(target);
      from && to && (to->spare_bits == 0 || is_apart)) {
    const bool luma_first = format.order[0] == 'Y';
    kernel::Flipping pairs = plain;
    pairs.selector = luma_first ? 0x3012 : 0x1230;
    pairs.shift = to->spare_bits != 0 ? 16 : 0;
    pairs.moved_bits = luma_bits_of(format);
    pairs.rows_per_element = 2;
    pairs.picked_bits = luma_bits_of(format) & 0xffff;
    pairs.averaged_bits = ~luma_bits_of(format);
    return {{*from, *to, pairs}};
  }

  const std::vector<ComponentGrid> from = grids_of(source, 2);
  const std::vector<ComponentGrid> to = grids_of(target, 2);
  std::vector<Move> moves;
  for (std::size_t i = 0; i < from.size(); ++i) {
    Move move{from[i].grid, to[i].grid, plain};
    if (reflections.transpose && from[i].is_chroma() && format.chroma_shift_x != format.chroma_shift_y) {
      move.flipping.rows_per_element = 2;
      move.flipping.averaged_bits = ~0;
      move.flipping.sample_type = sample_type_of(format);
      moves.push_back(move);
    } else {
      moves.push_back(widened(move, is_apart));
    }
  }
  return moves;
}

}  // namespace

Flip::Flip(Engine& engine) : mirror_(engine), mirror_apart_(engine), turn_(engine) {}

Needs Flip::needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
  const Reflections reflections = Reflections::of(settings.direction);
  // At such a height, turning 4:2:0 upside down would exchange the fields' chroma rows but not their luma
  // rows.
  const bool crosses_chroma = reflections.reverse_rows && input.height % 4 == 3;
  return {.treatment = settings.direction == Direction::Identity ? Treatment::Untouched
                       : reflections.transpose                   ? Treatment::Redrawn
                                                                 : Treatment::InPlace,
          .may_copy = true,
          .format = input.format,
          .fields = reflections.transpose || crosses_chroma ? FieldUse::Together : FieldUse::AsStored};
}

void Flip::run(const Frame& source, const Frame& target, const Settings& settings) {
  const Reflections reflections = Reflections::of(settings.direction);
  const bool is_apart = &source.buffer != &target.buffer;
  for (const Move& move : plan(source.info, target.info, reflections, is_apart)) {
    if (reflections.transpose) {
      turn_.in_groups(
          {divide_up(move.to.width, kernel::TURN_TILE), divide_up(move.from.width, kernel::TURN_TILE)}, 256,
          {.source = source.buffer,
           .from = move.from,
           .target = target.buffer,
           .to = move.to,
           .flipping = move.flipping});
      continue;
    }
    const bool pairs_up =
        move.flipping.shift == 0 && (mirror_.has_cpu_shape() || move.to.width % kernel::GPU_SPAN == 0);
    if (reflections.reverse_columns && is_apart && !pairs_up) {
      mirror_apart_.across({spans(move.to.width), move.to.height}, {32, 8},
                           {.source = source.buffer,
                            .from = move.from,
                            .target = target.buffer,
                            .to = move.to,
                            .flipping = move.flipping});
      continue;
    }
    const bool halves_rows = reflections.reverse_columns && !reflections.reverse_rows;
    mirror_.across({spans(divide_up(move.to.width, halves_rows ? 2 : 1)),
                    divide_up(move.to.height, reflections.reverse_rows ? 2 : 1)},
                   {32, 8},
                   {.source = source.buffer,
                    .from = move.from,
                    .target = target.buffer,
                    .to = move.to,
                    .flipping = move.flipping});
  }
}

}  // namespace gpufilters
