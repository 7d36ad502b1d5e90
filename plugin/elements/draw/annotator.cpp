#include "elements/draw/annotator.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

constexpr std::size_t kMostTextWords = 8 << 20;
constexpr std::array<std::uint32_t, 12> kPalette = {0xffff4d4d, 0xff36d96b, 0xff3d8bff, 0xffffc826,
                                                    0xffe85dff, 0xff22dede, 0xffff8c2e, 0xffb4e82e,
                                                    0xff9673ff, 0xffff7fb0, 0xff14b393, 0xff8fd0ff};

std::uint32_t color_of(const Region& region) {
  const char* label = g_quark_to_string(region.label);
  return kPalette[region.track.value_or(label != nullptr ? g_str_hash(label) : 0) % kPalette.size()];
}

Bitmap bitmap_of(GstVideoOverlayRectangle* overlay) {
  GstBuffer* pixels =
      gst_video_overlay_rectangle_get_pixels_argb(overlay, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  const GstVideoMeta& layout = *gst_buffer_get_video_meta(pixels);
  Bitmap made{static_cast<int>(layout.width), static_cast<int>(layout.height), true,
              std::vector<int>(std::size_t{layout.width} * layout.height)};
  for (std::size_t y = 0; y < layout.height; ++y)
    gst_buffer_extract(pixels, layout.offset[0] + y * layout.stride[0], &made.words[y * layout.width],
                       sizeof(int) * layout.width);
  return made;
}

}  // namespace

Drawing Annotator::drawing_of(GstBuffer* buffer, const VideoFormat& format, const DrawSettings& settings) {
  const FrameInfo& frame = format.frame;
  const int pixels = std::max(frame.height / 45, 11);
  const Font font{settings.font, pixels, std::min(frame.width, std::max(24 * pixels, frame.width / 3))};
  if (std::exchange(font_, font) != font || text_words_ > kMostTextWords / 2) {
    texts_.clear();
    text_words_ = 0;
  }
  Drawing drawing;
  const int thickness = settings.thickness > 0 ? settings.thickness : std::max((frame.height + 180) / 360, 1);
  for (const Region& region : regions_of(buffer, format, settings.region_label)) {
    if (is_empty(bounds_within(region.box, frame.width, frame.height))) continue;
    const std::uint32_t color = settings.color != 0 ? settings.color : color_of(region);
    drawing.boxes.push_back({region.box, thickness, color});
    if (settings.labels && typesetter_) add_label(drawing, region, color, frame);
  }
  add_overlays(drawing, buffer, format);
  return drawing;
}

SharedBitmap Annotator::lettering(const std::string& text) {
  if (const auto found = texts_.find(text); found != texts_.end()) return found->second;
  if (text_words_ > kMostTextWords) return nullptr;
  auto made = std::make_shared<Bitmap>(typesetter_->set(text, font_));
  text_words_ += made->words.size() + text.size() / sizeof(int);
  return texts_[text] = std::move(made);
}

void Annotator::add_label(Drawing& drawing, const Region& region, std::uint32_t color,
                          const FrameInfo& frame) {
  // The two are set apart, so that a confidence that changes with every frame brings few new texts.
  const char* label = g_quark_to_string(region.label);
  const bool has_confidence = region.confidence && *region.confidence >= 0 && *region.confidence <= 1;
  const std::array parts = {
      label != nullptr && *label != '\0' ? lettering(label) : nullptr,
      has_confidence ? lettering(std::to_string(std::lround(100 * *region.confidence)) + "%") : nullptr};
  int width = 0, height = 0;
  for (const SharedBitmap& part : parts) {
    if (part) std::tie(width, height) = std::pair(width + part->width, std::max(height, part->height));
  }
  int x = std::max(std::min(region.box.x, frame.width - width), 0);
  const int bottom =
      region.box.y >= height ? region.box.y : std::max(std::min(region.box.y + height, frame.height), height);
  for (const SharedBitmap& part : parts) {
    if (part)
      drawing.bitmaps.push_back(
          {part, std::exchange(x, x + part->width), bottom - part->height, color | 0xff000000});
  }
}

void Annotator::add_overlays(Drawing& drawing, GstBuffer* buffer, const VideoFormat& format) {
  auto known = std::exchange(overlays_, {});
  const Rectangle shown = shown_part(buffer, format);
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &position,
                                                          GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)) {
    GstVideoOverlayComposition* all = reinterpret_cast<GstVideoOverlayCompositionMeta*>(meta)->overlay;
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(all); ++i) {
      GstVideoOverlayRectangle* overlay = gst_video_overlay_composition_get_rectangle(all, i);
      gint x = 0, y = 0;
      guint width = 0, height = 0;
      gst_video_overlay_rectangle_get_render_rectangle(overlay, &x, &y, &width, &height);
      if (std::max(width, height) > kMaxFrameSide ||
          is_empty(bounds_within(rectangle_of(x, y, width, height), shown.x + shown.width,
                                 shown.y + shown.height)))
        continue;
      const OverlayKey key{gst_video_overlay_rectangle_get_seqnum(overlay), width, height,
                           gst_video_overlay_rectangle_get_global_alpha(overlay)};
      SharedBitmap& bitmap = known[key];
      if (!bitmap) bitmap = std::make_shared<Bitmap>(bitmap_of(overlay));
      drawing.bitmaps.push_back({overlays_[key] = bitmap, x - shown.x, y - shown.y});
    }
  }
}

}  // namespace gpufilters
