#pragma once

#include "filters/common/tile_lists.hpp"
#include "filters/compositor/arrangement.hpp"
#include "filters/scale/atlas.hpp"
#include "filters/scale/plain_source.hpp"

namespace gpufilters {

// These have the numbers of the stock compositor's.
enum class Background { Checker, Black, White, Transparent };
enum class Blending { Source, Over, Add };

/// How a picture lies on those below it.
struct Placing {
  /// Whether nothing below it shows, unless it has a mask.
  [[nodiscard]] bool hides(const Format& format) const {
    return blending == Blending::Source || (alpha >= 1 && !format.has('A'));
  }

  bool operator==(const Placing&) const = default;

  Rectangle place;  ///< It may reach beyond the frame.
  double alpha = 1;
  Blending blending = Blending::Over;
};

/// Its frames are as a PlainSource gives them.
struct Layer {
  Frame picture;
  Placing placing;
  std::vector<Frame> masks{};
};

/// Lays pictures of any formats and sizes over one another. Scaled ones go through an Atlas, and one launch
/// then blends all. An opaque picture with nothing below it is an underlay: it goes straight into the frame.
class Compositor {
 public:
  explicit Compositor(Engine& engine);

  /// Builds what any layer or mask of such frames needs.
  void expect(const FrameInfo& input, const FrameInfo& output);
  /// For each frame, before any work is open. Layers come from the bottom up, and some of each is in the
  /// frame.
  void stage(std::span<const Layer> layers, const FrameInfo& output, Background background);
  void run(const Frame& target);

 private:
  /// A picture or a mask, apart from its buffer. A picture's masks follow it.
  struct Part {
    bool operator==(const Part&) const = default;

    FrameInfo info;
    Placing placing;
    int masks = 0;
  };
  /// All that a plan depends on. Most frames have the last one's.
  using Outline = std::tuple<std::vector<Part>, FrameInfo, Background>;

  void plan(const std::vector<Part>& parts, const FrameInfo& output, Background background);
  bool add_underlay(const Part& part, int source);
  kernel::Layer entry_for(const Part& part, int source, bool is_mask);

  Launcher<kernel::BlendLayers> blend_layers_;
  Workspace workspace_;
  Atlas atlas_;
  Copier copier_;
  Repacker repacker_;
  TileLists lists_;
  Scratch<> unpacked_;

  std::optional<Outline> planned_;
  std::vector<const Buffer*> buffers_;  ///< One for each part.
  FrameInfo canvas_;
  std::vector<int> direct_;    ///< The parts that the blending reads where they are.
  std::optional<int> copied_;  ///< An underlay that fills the frame as it is.
  kernel::Backdrop backdrop_{};
  bool has_underlay_ = false;
};

}  // namespace gpufilters
