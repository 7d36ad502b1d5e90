#pragma once

#include <unordered_map>

#include "elements/base/regions.hpp"
#include "elements/draw/typesetter.hpp"
#include "filters/draw.hpp"

namespace gpufilters {

/// A colour or a thickness of 0 is automatic.
struct DrawSettings : Draw::Settings {
  std::uint32_t color = 0;
  int thickness = 0;
  bool labels = true;
  std::string font;
  std::string region_label;
};

/// Turns a frame's regions and overlays into a Drawing. It keeps the bitmaps that are likely to come again.
class Annotator {
 public:
  Drawing drawing_of(GstBuffer* buffer, const VideoFormat& format, const DrawSettings& settings);
  [[nodiscard]] bool can_write() const { return typesetter_ != nullptr; }

 private:
  /// An overlay's number, size and alpha.
  using OverlayKey = std::tuple<guint, guint, guint, gfloat>;

  void add_label(Drawing& drawing, const Region& region, std::uint32_t color, const FrameInfo& frame);
  void add_overlays(Drawing& drawing, GstBuffer* buffer, const VideoFormat& format);
  /// Null once the frame's texts have filled the room for them.
  SharedBitmap lettering(const std::string& text);

  std::unique_ptr<Typesetter> typesetter_ = Typesetter::make();
  Font font_;
  std::unordered_map<std::string, SharedBitmap> texts_;
  std::size_t text_words_ = 0;
  std::map<OverlayKey, SharedBitmap> overlays_;  ///< The last frame's.
};

}  // namespace gpufilters
