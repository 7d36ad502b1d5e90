#include "elements/base/metas.hpp"

#include <algorithm>
#include <cmath>

namespace gpufilters {
namespace {

bool has_tag(const GstMeta* meta, const char* tag) {
  return gst_meta_api_type_has_tag(meta->info->api, g_quark_from_static_string(tag));
}

/// `map` for coordinates that count from a frame's corner, not from its first pixel's centre.
Point map_from_corner(const Affine& map, Point point) {
  const Point moved = map({point.x - 0.5, point.y - 0.5});
  return {moved.x + 0.5, moved.y + 0.5};
}

/// Replaces a rectangle with the bounds of its image, clipped to the frame. False if nothing of it is left.
bool move_rectangle(guint& x, guint& y, guint& width, guint& height, const Affine& map,
                    const FrameInfo& frame) {
  constexpr double kSlack = 1e-6;
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};
  for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}}) {
    const Point moved = map_from_corner(map, {x + corner.x * width, y + corner.y * height});
    if (!std::isfinite(moved.x) || !std::isfinite(moved.y)) return false;
    low = {std::min(low.x, moved.x), std::min(low.y, moved.y)};
    high = {std::max(high.x, moved.x), std::max(high.y, moved.y)};
  }
  const auto clip = [](double value, int limit) {
    return static_cast<guint>(std::clamp<double>(value, 0, limit));
  };
  const bool had_area = width > 0 && height > 0;
  x = clip(std::floor(low.x + kSlack), frame.width);
  y = clip(std::floor(low.y + kSlack), frame.height);
  width = clip(std::ceil(high.x - kSlack), frame.width) - x;
  height = clip(std::ceil(high.y - kSlack), frame.height) - y;
  return !had_area || (width > 0 && height > 0);
}

/// `keep` may change the meta. A pool's own metas stay regardless.
void keep_metas_if(GstBuffer* buffer, std::function<bool(GstMeta*)> keep) {
  const auto visit = [](GstBuffer*, GstMeta** meta, gpointer data) -> gboolean {
    const bool is_fixed =
        GST_META_FLAG_IS_SET(*meta, GST_META_FLAG_LOCKED) || (*meta)->info->api == GST_VIDEO_META_API_TYPE;
    if (!is_fixed && !(*static_cast<decltype(keep)*>(data))(*meta)) *meta = nullptr;
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, visit, &keep);
}

bool move_region(GstMeta* meta, const Affine& map, const FrameInfo& frame) {
  auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
  return move_rectangle(region->x, region->y, region->w, region->h, map, frame);
}

void move_field_flags(GstBuffer* buffer, const Motion& motion, const VideoFormat& input,
                      const VideoFormat& output) {
  const GstVideoInterlaceMode mode = input.video.interlace_mode;
  const bool is_interlaced = mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
                             (mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
                              GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
  if (motion.mixes_fields()) {
    GST_BUFFER_FLAG_UNSET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  } else if (is_interlaced && motion.swaps_fields(input.frame.height)) {
    const GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER(&output.video);
    const bool top_first = order == GST_VIDEO_FIELD_ORDER_UNKNOWN
                               ? !GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF)
                               : order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    GST_BUFFER_FLAG_UNSET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    if (top_first) GST_BUFFER_FLAG_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
  }
}

}  // namespace

void copy_metadata(GstBuffer* target, GstBuffer* source, const VideoFormat& input) {
  gst_buffer_copy_into(target, source,
                       static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0,
                       -1);
  const GstVideoCropMeta* applied =
      input.is_cropped_from(source) ? gst_buffer_get_video_crop_meta(source) : nullptr;
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(source, &position)) {
    if (has_tag(meta, GST_META_TAG_MEMORY_STR) || has_tag(meta, GST_META_TAG_MEMORY_REFERENCE_STR) ||
        meta->info->transform_func == nullptr ||
        (applied != nullptr && meta->info->api == applied->meta.info->api)) {
      continue;
    }
    GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
    meta->info->transform_func(target, meta, source, g_quark_from_static_string("gst-copy"), &whole);
  }
  if (applied == nullptr) return;
  const Affine shift{{-1.0 * applied->x, -1.0 * applied->y}};
  keep_metas_if(target, [&](GstMeta* meta) {
    return meta->info->api != GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE ||
           move_region(meta, shift, input.frame);
  });
}

void move_metadata(GstBuffer* buffer, const Motion& motion, const VideoFormat& input,
                   const VideoFormat& output) {
  if (!motion.moves()) return;
  const Affine map = motion.place(input.frame.geometry()).target_to_source.inverse();
  keep_metas_if(buffer, [&](GstMeta* meta) {
    const GType api = meta->info->api;
    if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) return move_region(meta, map, output.frame);
    if (api == GST_VIDEO_CROP_META_API_TYPE) {
      auto* crop = reinterpret_cast<GstVideoCropMeta*>(meta);
      return move_rectangle(crop->x, crop->y, crop->width, crop->height, map, output.frame);
    }
    // An overlay has no tags before GStreamer 1.26.
    return api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE &&
           !has_tag(meta, GST_META_TAG_VIDEO_SIZE_STR) && !has_tag(meta, GST_META_TAG_VIDEO_ORIENTATION_STR);
  });
  move_field_flags(buffer, motion, input, output);
}

GstEvent* move_pointer(GstEvent* event, const Affine& target_to_source) {
  Point pointer;
  if (!gst_navigation_event_get_coordinates(event, &pointer.x, &pointer.y)) return event;
  event = gst_event_make_writable(event);
  pointer = map_from_corner(target_to_source, pointer);
  gst_navigation_event_set_coordinates(event, pointer.x, pointer.y);
  return event;
}

}  // namespace gpufilters
