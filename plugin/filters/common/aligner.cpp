#include "filters/common/aligner.hpp"

#include "filters/common/layout.hpp"
#include "filters/common/tiling.hpp"

namespace gpufilters {

Frame Aligner::aligned(const Frame& source, Workspace& workspace, Scratch<>& copy) {
  const FrameInfo& frame = source.info;
  if (is_in_words(frame)) return source;
  // A crop within a pair moves packed luma and leaves its chroma. The kernel does that within 8-bit words.
  // Elsewhere the whole pair is copied, and the crop stays.
  const int skipped = frame.format->arrangement == Arrangement::Packed422 ? frame.crop_x % 2 : 0;
  const FrameInfo from = frame.cropped({-skipped, 0, frame.width + skipped, frame.height});
  const bool moves_luma = is_in_words(from);
  if (moves_luma && frame.format->is_deep()) return source;

  const FrameInfo room =
      frame.relaid(*frame.format, round_up(frame.width + 1, 8 * kernel::CPU_SPAN), frame.height);
  // This is among a frame's launches, where the workspace cannot submit work of its own.
  if (workspace.take(copy, room.end())) align_rows_.queue().clear(*copy, room.end());
  run({source.buffer, from},
      {*copy, room.cropped({0, 0, moves_luma ? frame.width : from.width, frame.height})}, moves_luma);
  return {*copy, room.cropped({moves_luma ? 0 : skipped, 0, frame.width, frame.height})};
}

void Aligner::run(const Frame& source, const Frame& target, bool moves_luma) {
  const Format& format = *source.info.format;
  kernel::Aligning aligning{.plane = {}, .moved_bits = moves_luma ? luma_bits_of(format) : ~0};
  Extent threads{0, 0};
  for (int plane = 0; plane < format.planes(); ++plane) {
    const Samples first = source.info.samples(format.order[plane]);
    const int bytes = moves_luma ? 2 * target.info.width : target.info.plane_size(plane).row_bytes;
    const kernel::SampleGrid to = words_of(target.info, plane);
    aligning.plane[plane] = {
        byte_rows(first.offset + (moves_luma ? 2 : 0), first.stride, bytes, first.height), to};
    threads = {std::max(threads.x, spans(to.width)), threads.y + to.height};
  }
  align_rows_.across(threads, {32, 8},
                     {.source = source.buffer, .target = target.buffer, .aligning = aligning});
}

}  // namespace gpufilters
