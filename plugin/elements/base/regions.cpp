#include "elements/base/regions.hpp"

#include <algorithm>

#include "elements/base/analytics.hpp"

namespace gpufilters {

Rectangle rectangle_of(guint x, guint y, guint width, guint height) {
  const auto length = [](guint value) { return static_cast<int>(std::min<guint>(value, G_MAXINT)); };
  return {static_cast<int>(x), static_cast<int>(y), length(width), length(height)};
}

std::vector<Rectangle> regions_of(GstBuffer* buffer, const VideoFormat& format, const std::string& label) {
  const GstVideoCropMeta* crop =
      format.is_cropped_from(buffer) ? gst_buffer_get_video_crop_meta(buffer) : nullptr;
  std::vector<Rectangle> regions;
  const auto add = [&](Rectangle box, GQuark type) {
    if (!label.empty() && g_strcmp0(g_quark_to_string(type), label.c_str()) != 0) return;
    const auto shift = [](int& start, int& length, guint by) {
      const std::int64_t begin = std::int64_t{start} - by;
      start = static_cast<int>(std::clamp<std::int64_t>(begin, 0, G_MAXINT));
      length = static_cast<int>(std::clamp<std::int64_t>(begin + length - start, 0, G_MAXINT));
    };
    shift(box.x, box.width, crop != nullptr ? crop->x : 0);
    shift(box.y, box.height, crop != nullptr ? crop->y : 0);
    regions.push_back(box);
  };
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(buffer, &position)) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      const auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
      add(rectangle_of(region->x, region->y, region->w, region->h), region->roi_type);
    }
    for (const LabelledBox& object : detected_objects(meta)) add(object.box, object.label);
  }
  return regions;
}

}  // namespace gpufilters
