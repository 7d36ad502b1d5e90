// Describes frames to kernels, and chooses the fastest access that each frame's alignment allows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "filters/common/color.hpp"
#include "video/frame.hpp"

namespace gpufilters {

int sample_type_of(const Format& format);

/// The least family that has all these formats. There are few, so that `--prepare` can build them all.
unsigned family_of(std::initializer_list<const Format*> formats);

/// For load.h, store.h and deep.h.
kernel::FrameLayout layout_of(const FrameInfo& frame);

/// For load_levels. Where the level is a plane of its own, the layout names only that plane.
struct LevelSource {
  kernel::FrameLayout layout;
  kernel::Weighing weighing;
};
LevelSource levels_of(const FrameInfo& frame, Weights weights);

/// Components that lie side by side in a frame, as elements of up to 4 bytes.
struct ComponentGrid {
  kernel::SampleGrid grid;
  std::string components;  ///< Letters of the format's order, from the element's lowest byte up.

  [[nodiscard]] bool is_chroma() const { return components.find_first_not_of("UV") == std::string::npos; }
};

/// The element of such a grid that shows a colour. An `x` byte is 255.
int element_of(const kernel::DeepColor& color, std::string_view components, const Format& format);

ComponentGrid grid_of(const FrameInfo& frame, std::string_view components);

/// Covers each sample once. `deep_per_element`, 1 or 2, is how many deep samples may share an element.
std::vector<ComponentGrid> grids_of(const FrameInfo& frame, int deep_per_element);

/// Whether every row starts on a word, and with a whole pixel or pair. The fast paths need that.
bool is_in_words(const FrameInfo& frame);

/// The rows of one plane as words. The last of each may have spare bits.
kernel::SampleGrid words_of(const FrameInfo& frame, int plane);

/// Which bits of a word of 8-bit packed 4:2:2 are luma.
int luma_bits_of(const Format& format);

// As words_of, if the rows start on words and are what each of these says.

/// 8-bit packed 4:2:2, with two pixels to a word.
std::optional<kernel::SampleGrid> pixel_pairs(const FrameInfo& frame);
/// Whether every span of a GPU's has 8-bit vector loads and stores, so that a kernel needs no other way.
bool has_whole_spans(const kernel::FrameLayout& layout);
/// A plane of full-range 8-bit levels.
std::optional<kernel::SampleGrid> level_words(const kernel::FrameLayout& layout);
/// Elements of one or two bytes.
std::optional<kernel::SampleGrid> as_words(const kernel::SampleGrid& grid);

/// Elements of `bytes` bytes, with nothing between them.
kernel::SampleGrid dense_grid(int width, int height, int bytes, std::size_t offset, std::size_t stride);

}  // namespace gpufilters
