#include "elements/base/metas.hpp"

#include <cmath>
#include <functional>
#include <tuple>

#include "elements/base/analytics.hpp"
#include "elements/base/regions.hpp"
#include "memory/gst_ref.hpp"

namespace gpufilters {
namespace {

/// GST_META_TAG_MEMORY_REFERENCE_STR, which GStreamer 1.20.3 lacks.
constexpr const char* kMemoryReferenceTag = "memory-reference";

bool has_tag(const GstMeta* meta, const char* tag) {
  return gst_meta_api_type_has_tag(meta->info->api, g_quark_from_static_string(tag));
}

/// GL's sync meta has no tag to say so.
bool belongs_to_memory(const GstMeta* meta) {
  return has_tag(meta, GST_META_TAG_MEMORY_STR) || has_tag(meta, kMemoryReferenceTag) ||
         g_str_equal(g_type_name(meta->info->api), "GstGLSyncMetaAPI");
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

/// Keeps the boxes of a meta that is dropped, so that a later gpublur still hides them.
void keep_boxes_as_regions(GstBuffer* target, GstMeta* dropped) {
  for (const Region& region : detected_objects(dropped)) {
    if (region.box.width > 0 && region.box.height > 0) add_region(target, region);
  }
}

/// False if nothing of it is left in the frame.
bool move_rectangle(guint& x, guint& y, guint& width, guint& height, const PointMap& map,
                    const Geometry& frame) {
  const Rectangle box = rectangle_of(x, y, width, height);
  const std::optional<Rectangle> moved =
      map.to_target({1.0 * box.x, 1.0 * box.y}, {1.0 * box.width, 1.0 * box.height}, frame);
  if (moved) std::tie(x, y, width, height) = std::tuple(moved->x, moved->y, moved->width, moved->height);
  return moved.has_value();
}

/// Regions and crops are plain rectangles, which can be moved on any version of GStreamer and by any map.
void move_rectangles(GstBuffer* buffer, const PointMap& map, const Geometry& frame) {
  keep_metas_if(buffer, [&](GstMeta* meta) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
      if (!move_rectangle(region->x, region->y, region->w, region->h, map, frame)) return false;
      move_measures(region, map);
      return true;
    }
    auto* crop = reinterpret_cast<GstVideoCropMeta*>(meta);
    return meta->info->api != GST_VIDEO_CROP_META_API_TYPE ||
           move_rectangle(crop->x, crop->y, crop->width, crop->height, map, frame);
  });
}

/// Whether a copy of the meta would be in the wrong place, and only its own code can move it.
bool is_displaced(const GstMeta* meta, bool is_shifted, const Motion& motion) {
  const GType api = meta->info->api;
  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || api == GST_VIDEO_CROP_META_API_TYPE) return false;
  // An overlay has no tags before GStreamer 1.26.
  const bool has_place =
      api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE || has_tag(meta, GST_META_TAG_VIDEO_SIZE_STR);
  return (has_place && (is_shifted || motion.moves())) ||
         (motion.reorients() && has_tag(meta, GST_META_TAG_VIDEO_ORIENTATION_STR));
}

/// GstVideoMetaTransformMatrix, which is declared here so that a plugin built before 1.28 uses it too.
struct MatrixTransform {
  const GstVideoInfo* in_info;
  GstVideoRectangle in_rectangle;
  const GstVideoInfo* out_info;
  GstVideoRectangle out_rectangle;
  std::array<std::array<gfloat, 3>, 3> matrix;
};

/// Empty if GStreamer cannot move metas that way.
std::optional<MatrixTransform> matrix_for(const PointMap& map, const Rectangle& shown,
                                          const VideoFormat& input, const VideoFormat& output) {
  const std::optional<Affine>& affine = map.affine_to_target();
  if (running_minor_version() < 28 || !affine || !affine->keeps_axes()) return std::nullopt;
  const auto row = [&](double Point::*axis) {
    return std::array{static_cast<gfloat>(affine->per_x.*axis), static_cast<gfloat>(affine->per_y.*axis),
                      static_cast<gfloat>(affine->origin.*axis)};
  };
  return MatrixTransform{&input.video,
                         {shown.x, shown.y, shown.width, shown.height},
                         &output.video,
                         {0, 0, output.frame.width, output.frame.height},
                         {row(&Point::x), row(&Point::y), {0, 0, 1}}};
}

/// Whether the map lays the whole input on the whole output, which is all that GStreamer can follow
/// before 1.28.
bool is_plain_scaling(const PointMap& map, const FrameInfo& input, const FrameInfo& output) {
  const auto lands = [&](Point from, Point to) {
    const std::optional<Point> moved = map.to_target(from);
    return moved && std::hypot(moved->x - to.x, moved->y - to.y) < 1e-6;
  };
  return lands({}, {}) &&
         lands({1.0 * input.width, 1.0 * input.height}, {1.0 * output.width, 1.0 * output.height});
}

/// A meta moves only from one buffer to another, so those of a frame that is changed in place go here first.
Ref<GstBuffer> take_displaced_metas(GstBuffer* buffer, const Motion& motion) {
  Ref<GstBuffer> taken(gst_buffer_new());
  keep_metas_if(buffer, [&](GstMeta* meta) {
    if (!is_displaced(meta, false, motion)) return true;
    copy_meta(taken.get(), meta, buffer);
    return false;
  });
  return taken;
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

bool has_meta_to_carry(GstBuffer* buffer) {
  gpointer position = nullptr;
  while (const GstMeta* meta = gst_buffer_iterate_meta(buffer, &position)) {
    if (meta->info->api != GST_VIDEO_META_API_TYPE) return true;
  }
  return false;
}

}  // namespace

void copy_meta(GstBuffer* target, GstMeta* meta, GstBuffer* source) {
  GstMetaTransformCopy whole{FALSE, 0, static_cast<gsize>(-1)};
  if (meta->info->transform_func == nullptr) return;
  meta->info->transform_func(target, meta, source, g_quark_from_static_string("gst-copy"), &whole);
}

void carry_metadata(GstBuffer* target, GstBuffer* source, const Motion& motion, const VideoFormat& input,
                    const VideoFormat& output) {
  if (source == nullptr && !motion.moves()) return;
  const Ref<GstBuffer> taken = source == nullptr ? take_displaced_metas(target, motion) : nullptr;
  if (taken) {
    source = taken.get();
  } else {
    gst_buffer_copy_into(target, source,
                         static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS),
                         0, -1);
  }

  if (motion.moves()) move_field_flags(target, motion, input, output);
  if (!has_meta_to_carry(source) && !taken) return;

  const GstVideoCropMeta* applied =
      input.is_cropped_from(source) ? gst_buffer_get_video_crop_meta(source) : nullptr;
  const Rectangle shown = shown_part(source, input);
  const PointMap map = motion.map(input.frame.geometry(), output.frame.geometry());
  std::optional<Affine> from_buffer = map.affine_to_target();
  if (from_buffer) from_buffer = Affine{{-1.0 * shown.x, -1.0 * shown.y}}.then(*from_buffer);
  std::optional<MatrixTransform> matrix = matrix_for(map, shown, input, output);
  const bool is_shifted = shown.x != 0 || shown.y != 0;
  const bool only_scales = motion.scales && !is_shifted && is_plain_scaling(map, input.frame, output.frame);
  GstVideoMetaTransform scaling{const_cast<GstVideoInfo*>(&input.video),
                                const_cast<GstVideoInfo*>(&output.video)};

  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(source, &position)) {
    if (belongs_to_memory(meta) || (applied != nullptr && meta->info->api == GST_VIDEO_CROP_META_API_TYPE)) {
      continue;
    }
    const auto transform = [&](const char* name, gpointer how) {
      return meta->info->transform_func != nullptr &&
             meta->info->transform_func(target, meta, source, g_quark_from_static_string(name), how);
    };
    if (!is_displaced(meta, is_shifted, motion)) {
      copy_meta(target, meta, source);
    } else if (from_buffer && turned_boxes_can_follow(meta, *from_buffer) &&
               ((matrix && transform("gst-video-matrix", &*matrix)) ||
                (only_scales && transform("gst-video-scale", &scaling)))) {
      correct_turned_boxes(target, meta, *from_buffer);
    } else {
      keep_boxes_as_regions(target, meta);
    }
  }

  if (applied != nullptr)
    move_rectangles(target, PointMap(Affine{{1.0 * shown.x, 1.0 * shown.y}}), input.frame.geometry());
  if (motion.moves()) move_rectangles(target, map, output.frame.geometry());
}

}  // namespace gpufilters
