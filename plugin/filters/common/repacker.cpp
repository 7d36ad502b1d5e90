#include "filters/common/repacker.hpp"

#include <cmath>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// A bit-packed frame from the start of its first block, beside its twin's samples.
struct Twins {
  Twins(const FrameInfo& packed, const FrameInfo& twin, bool packs) {
    const Format& format = *packed.format;
    const int skipped = packed.crop_x % format.block_pixels();
    const FrameInfo blocks = packed.cropped({-skipped, 0, packed.width + skipped, packed.height});
    const auto row_bytes = [&](const Format& as) {
      return FrameInfo::packed(as, blocks.width, 1).plane_size(0).row_bytes;
    };
    const int count = row_bytes(format) / format.word_bytes();
    words = dense_grid(count, packed.height, format.word_bytes(), blocks.samples(format.order[0]).offset,
                       packed.planes[0].stride);
    samples = dense_grid(row_bytes(*twin.format) / format.sample_bytes(), packed.height,
                         format.sample_bytes(), 0, twin.planes[0].stride);
    packing.fields = format.fields();
    for (int i = 0, shift = 0; i < packing.fields; shift += format.field_bits[i++]) {
      packing.shift[i] = shift;
      packing.largest[i] = (1 << format.field_bits[i]) - 1;
      const double gain = 1.0 * format.coding.largest() / packing.largest[i];
      packing.gain[i] =
          static_cast<int>(std::lround(std::ldexp(packs ? 1 / gain : gain, kernel::PACKING_BITS)));
    }
  }

  kernel::SampleGrid words{};
  kernel::SampleGrid samples{};
  kernel::BitPacking packing{};
};

}  // namespace

FrameInfo Repacker::unpacked(const FrameInfo& frame) {
  if (&frame.format->unpacked() == frame.format) return frame;
  // With room for the rest of the first and the last block, and rows that allow the widest accesses.
  const int room = round_up(frame.width + 2 * frame.format->block_pixels(), 16);
  return frame.relaid(frame.format->unpacked(), room, frame.height)
      .cropped({0, 0, frame.width, frame.height});
}

void Repacker::build() {
  unpack_.build();
  pack_.build();
}

Frame Repacker::widen(const Frame& source, const Buffer& room, Copier& copier) {
  const FrameInfo twin = unpacked(source.info);
  copier.run(source.buffer, grid_of(source.info, "Y").grid, room, grid_of(twin, "Y").grid);
  for (int i = 0; i < 4; ++i) {
    const char* component = i < 2 ? "U" : "V";
    const kernel::SampleGrid from = grid_of(source.info, component).grid;
    kernel::SampleGrid to = grid_of(twin, component).grid;
    to = {from.width, to.height, kernel::ELEMENTS_ANY, 1, to.offset + i % 2, to.stride, 2, 1, 0};
    copier.run(source.buffer, from, room, to);
  }
  return {room, twin};
}

Frame Repacker::unpack(const Frame& source, const Buffer& room) {
  FrameInfo twin = unpacked(source.info);
  twin.crop_x = source.info.crop_x % source.info.format->block_pixels();
  const Twins grids(source.info, twin, false);
  unpack_->across({spans(grids.samples.width), twin.height}, {32, 8},
                  {.source = source.buffer,
                   .words = grids.words,
                   .target = room,
                   .samples = grids.samples,
                   .packing = grids.packing});
  return {room, twin};
}

void Repacker::pack(const Frame& twin, const Frame& target) {
  const Twins grids(target.info, twin.info, true);
  pack_->across({spans(grids.words.width), twin.info.height}, {32, 8},
                {.source = twin.buffer,
                 .samples = grids.samples,
                 .target = target.buffer,
                 .words = grids.words,
                 .packing = grids.packing});
}

}  // namespace gpufilters
