#include "filters/common/layout.hpp"

#include <algorithm>

namespace gpufilters {
namespace {

kernel::Component component_of(const FrameInfo& frame, char letter) {
  if (!frame.format->has(letter)) return {};
  const Samples samples = frame.samples(letter);
  return {static_cast<unsigned>(samples.offset), static_cast<unsigned>(samples.stride),
          static_cast<unsigned>(samples.step)};
}

bool rows_start_on(const FrameInfo& frame, char letter, std::size_t multiple) {
  const Samples samples = frame.samples(letter);
  return samples.offset % multiple == 0 && samples.stride % multiple == 0;
}

int access_by_arrangement(const Format& format) {
  switch (format.arrangement) {
    case Arrangement::Planar: return format.is_gray() ? kernel::ACCESS_GRAY : kernel::ACCESS_PLANAR;
    case Arrangement::SemiPlanar:
      return format.chroma_shift_x != 0 ? kernel::ACCESS_SEMI_PLANAR : kernel::ACCESS_ANY;
    case Arrangement::Packed422: return kernel::ACCESS_PACKED_422;
    default: return format.order.size() == 3 ? kernel::ACCESS_TRIPLES : kernel::ACCESS_QUADS;
  }
}

int access_of(const FrameInfo& frame) {
  if (!is_in_words(frame)) return kernel::ACCESS_ANY;
  const int access = access_by_arrangement(*frame.format);
  return access != kernel::ACCESS_ANY && frame.format->is_deep() ? kernel::ACCESS_DEEP + access : access;
}

/// The selector for permute_bytes that puts the bytes of `from` in the order `to`; what is missing is 255.
unsigned selector(std::string_view from, std::string_view to) {
  unsigned nibbles = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t index = i < to.size() ? from.find(to[i]) : std::string_view::npos;
    nibbles |= (index == std::string_view::npos ? 4 : index) << 4 * i;
  }
  return nibbles;
}

kernel::SampleGrid row_words(int bytes, int height, std::size_t offset, std::size_t stride) {
  kernel::SampleGrid words = dense_grid(divide_up(bytes, 4), height, 4, offset, stride);
  words.spare_bits = bytes % 4 == 0 ? 0 : static_cast<int>(~0U << 8 * (bytes % 4));
  return words;
}

}  // namespace

int sample_type_of(const Format& format) {
  const Coding& coding = format.coding;
  return coding.bits | (coding.is_high ? kernel::SAMPLE_HIGH : 0) |
         (coding.is_big_endian ? kernel::SAMPLE_BIG : 0);
}

unsigned family_of(std::initializer_list<const Format*> formats) {
  using namespace kernel;
  constexpr unsigned kAlways = 1 << ACCESS_ANY | 1 << ACCESS_GRAY | 1 << ACCESS_QUADS;
  for (const unsigned family :
       {kAlways | 1 << ACCESS_TRIPLES, kAlways | 1 << ACCESS_PLANAR | 1 << ACCESS_SEMI_PLANAR,
        kAlways | 1 << ACCESS_PLANAR | 1 << ACCESS_PACKED_422}) {
    const auto is_member = [family](const Format* format) {
      return !format->is_deep() && (family >> access_by_arrangement(*format) & 1) != 0;
    };
    if (std::ranges::all_of(formats, is_member)) return family;
  }
  return EVERY_FAMILY;
}

kernel::FrameLayout layout_of(const FrameInfo& frame) {
  const Format& format = *frame.format;
  const std::string_view colors = format.is_rgb() ? "RGBA" : "YUVA";
  return {
      .width = frame.width,
      .height = frame.height,
      .access = access_of(frame),
      .sample_type = sample_type_of(format),
      .model = static_cast<int>(frame.color_space().model),
      .limited_range = frame.color.full_range ? 0 : 1,
      .alpha_kind = format.has('A')   ? kernel::ALPHA_STORED
                    : format.has('x') ? kernel::ALPHA_FILLER
                                      : kernel::ALPHA_NONE,
      .chroma_shift_x = format.chroma_shift_x,
      .chroma_shift_y = format.chroma_shift_y,
      .rows_aligned =
          rows_start_on(frame, format.arrangement == Arrangement::Planar ? colors[0] : format.order[0], 16)
              ? 1
              : 0,
      .load_selector = selector(format.order, colors),
      .store_selector = selector(colors, format.order),
      .first = component_of(frame, colors[0]),
      .second = component_of(frame, colors[1]),
      .third = component_of(frame, colors[2]),
      .alpha = component_of(frame, format.has('x') ? 'x' : 'A')};
}

LevelSource levels_of(const FrameInfo& frame, Weights weights) {
  LevelSource source{layout_of(frame), weighing(frame.color_space(), weights)};
  const Format& format = *frame.format;
  if (source.weighing.from_first != 0 && format.arrangement != Arrangement::Packed422 && !format.has('A')) {
    source.layout.model = kernel::MODEL_GRAY;
    if (rows_start_on(frame, 'Y', 4))
      source.layout.access = (format.is_deep() ? int{kernel::ACCESS_DEEP} : 0) + kernel::ACCESS_GRAY;
  }
  return source;
}

int element_of(const kernel::DeepColor& color, std::string_view components, const Format& format) {
  std::uint32_t element = 0;
  for (std::size_t i = 0; i < components.size(); ++i) {
    const std::uint32_t sample =
        components[i] == 'x' ? 255 : color.part[std::string_view("RGBAYUV").find(components[i]) % 4];
    element |= sample << 8 * format.sample_bytes() * i;
  }
  return static_cast<int>(element);
}

ComponentGrid grid_of(const FrameInfo& frame, std::string_view components) {
  const Samples first = frame.samples(components[0]);
  const int bytes = static_cast<int>(components.size()) * frame.format->sample_bytes();
  kernel::SampleGrid grid = dense_grid(first.width, first.height, bytes, first.offset, first.stride);
  if (first.step != bytes) {
    grid.access = kernel::ELEMENTS_ANY;
    grid.step = first.step;
    grid.byte_step = frame.format->arrangement == Arrangement::Packed422 && !frame.format->is_deep() ? 2 : 1;
  }
  return {grid, std::string(components)};
}

std::vector<ComponentGrid> grids_of(const FrameInfo& frame, int deep_per_element) {
  const Format& format = *frame.format;
  if (format.arrangement == Arrangement::Packed422) {
    if (format.is_deep()) return {grid_of(frame, "Y"), grid_of(frame, "U"), grid_of(frame, "V")};
    return {grid_of(frame, "Y"),
            grid_of(frame, format.order.find('U') < format.order.find('V') ? "UV" : "VU")};
  }
  const std::size_t most = format.arrangement == Arrangement::Planar ? 1
                           : format.is_deep()                        ? deep_per_element
                                                                     : 4;
  std::vector<ComponentGrid> grids;
  for (std::string_view rest = format.order; !rest.empty();
       rest.remove_prefix(grids.back().components.size())) {
    grids.push_back(grid_of(frame, rest.substr(0, rest[0] == 'Y' && format.planes() > 1 ? 1 : most)));
  }
  return grids;
}

bool is_in_words(const FrameInfo& frame) {
  const Format& format = *frame.format;
  // The first letters of the order are those that start a plane.
  return (format.arrangement != Arrangement::Packed422 || frame.crop_x % 2 == 0) &&
         std::ranges::all_of(format.order.substr(0, format.planes()),
                             [&](char letter) { return rows_start_on(frame, letter, 4); });
}

kernel::SampleGrid words_of(const FrameInfo& frame, int plane) {
  const Format& format = *frame.format;
  const Samples first = frame.samples(format.order[plane]);
  const int row_bytes = FrameInfo::packed(format, frame.width, 1).plane_size(plane).row_bytes;
  kernel::SampleGrid words = row_words(row_bytes, first.height, first.offset, first.stride);
  if (format.arrangement == Arrangement::Packed422 && !format.is_deep() && frame.width % 2 != 0)
    words.spare_bits = static_cast<int>(255U << 8 * format.order.rfind('Y'));
  return words;
}

int luma_bits_of(const Format& format) { return format.order[0] == 'Y' ? 0x00ff00ff : ~0x00ff00ff; }

std::optional<kernel::SampleGrid> pixel_pairs(const FrameInfo& frame) {
  if (access_of(frame) != kernel::ACCESS_PACKED_422) return std::nullopt;
  return words_of(frame, 0);
}

bool has_whole_spans(const kernel::FrameLayout& layout) {
  return layout.width % kernel::GPU_SPAN == 0 && layout.access != kernel::ACCESS_ANY &&
         layout.access < kernel::ACCESS_DEEP;
}

std::optional<kernel::SampleGrid> level_words(const kernel::FrameLayout& layout) {
  if (layout.access != kernel::ACCESS_GRAY || layout.limited_range != 0) return std::nullopt;
  return row_words(layout.width, layout.height, layout.first.offset, layout.first.stride);
}

std::optional<kernel::SampleGrid> as_words(const kernel::SampleGrid& grid) {
  if (grid.access != kernel::ELEMENTS_BYTES && grid.access != kernel::ELEMENTS_SHORTS) return std::nullopt;
  return row_words(grid.width * grid.bytes, grid.height, grid.offset, grid.stride);
}

kernel::SampleGrid dense_grid(int width, int height, int bytes, std::size_t offset, std::size_t stride) {
  static_assert(kernel::ELEMENTS_BYTES == 1 && kernel::ELEMENTS_WORDS == 4);
  return {.width = width,
          .height = height,
          .access = offset % 4 == 0 && stride % 4 == 0 ? bytes : kernel::ELEMENTS_ANY,
          .bytes = bytes,
          .offset = static_cast<unsigned>(offset),
          .stride = static_cast<unsigned>(stride),
          .step = bytes,
          .byte_step = 1,
          .spare_bits = 0};
}

}  // namespace gpufilters
