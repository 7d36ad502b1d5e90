#include "elements/base/regions.hpp"

#include <algorithm>
#include <cmath>

#include "elements/base/analytics.hpp"
#include "elements/base/live_settings.hpp"

namespace gpufilters {
namespace {

constexpr const char* kMeasures = "gpufilters";

/// DL Streamer's names serve for what GStreamer has no fields for.
Region region_of(GstVideoRegionOfInterestMeta* meta) {
  Region region{rectangle_of(meta->x, meta->y, meta->w, meta->h), meta->roi_type};
  for (const GList* each = meta->params; each != nullptr; each = each->next) {
    const auto* fields = static_cast<const GstStructure*>(each->data);
    if (double value = 0; !region.confidence && gst_structure_get_double(fields, "confidence", &value))
      region.confidence = value;
    if (int id = 0; gst_structure_has_name(fields, "object_id") && gst_structure_get_int(fields, "id", &id))
      region.track = id;
    if (!gst_structure_has_name(fields, kMeasures)) continue;
    if (guint area = 0; gst_structure_get_uint(fields, "area", &area)) region.area = area;
    if (Point centre; gst_structure_get_double(fields, "center-x", &centre.x) &&
                      gst_structure_get_double(fields, "center-y", &centre.y))
      region.centre = centre;
  }
  return region;
}

void write_measures(GstStructure* fields, unsigned area, Point centre) {
  gst_structure_set(fields, "area", G_TYPE_UINT, area, "center-x", G_TYPE_DOUBLE, centre.x, "center-y",
                    G_TYPE_DOUBLE, centre.y, nullptr);
}

}  // namespace

Rectangle rectangle_of(guint x, guint y, guint width, guint height) {
  const auto length = [](guint value) { return static_cast<int>(std::min<guint>(value, G_MAXINT)); };
  return {static_cast<int>(x), static_cast<int>(y), length(width), length(height)};
}

Rectangle shown_part(GstBuffer* buffer, const VideoFormat& format) {
  const GstVideoCropMeta* crop =
      format.is_cropped_from(buffer) ? gst_buffer_get_video_crop_meta(buffer) : nullptr;
  return rectangle_of(crop != nullptr ? crop->x : 0, crop != nullptr ? crop->y : 0, format.frame.width,
                      format.frame.height);
}

std::vector<Region> regions_of(GstBuffer* buffer, const VideoFormat& format, const std::string& label) {
  const Rectangle shown = shown_part(buffer, format);
  std::vector<Region> regions;
  const auto add = [&](Region region) {
    if (!label.empty() && g_strcmp0(g_quark_to_string(region.label), label.c_str()) != 0) return;
    const auto shift = [](int& start, int& length, int by) {
      constexpr std::int64_t kFar = 1 << 24;
      const std::int64_t begin = std::int64_t{start} - by;
      start = static_cast<int>(std::clamp(begin, -kFar, kFar));
      length = static_cast<int>(std::clamp<std::int64_t>(begin + length, start, kFar) - start);
    };
    shift(region.box.x, region.box.width, shown.x);
    shift(region.box.y, region.box.height, shown.y);
    if (region.centre) region.centre = {region.centre->x - shown.x, region.centre->y - shown.y};
    regions.push_back(region);
  };
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(buffer, &position)) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
      add(region_of(reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta)));
    std::ranges::for_each(detected_objects(meta), add);
  }
  return regions;
}

void add_region(GstBuffer* buffer, const Region& region) {
  const auto& [x, y, width, height] = region.box;
  GstVideoRegionOfInterestMeta* meta =
      gst_buffer_add_video_region_of_interest_meta_id(buffer, region.label, x, y, width, height);
  const auto add = [meta](GstStructure* fields) {
    gst_video_region_of_interest_meta_add_param(meta, fields);
    return fields;
  };
  if (region.confidence)
    add(gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, *region.confidence, nullptr));
  if (region.track)
    add(gst_structure_new("object_id", "id", G_TYPE_INT, static_cast<int>(*region.track), nullptr));
  if (region.area && region.centre)
    write_measures(add(gst_structure_new_empty(kMeasures)), *region.area, *region.centre);
}

void move_measures(GstVideoRegionOfInterestMeta* region, const PointMap& map) {
  const Region old = region_of(region);
  if (!old.area || !old.centre) return;
  // The map counts from a pixel's corner.
  const auto moved = [&](double right, double down) {
    return map.to_target({old.centre->x + 0.5 + right, old.centre->y + 0.5 + down})
        .value_or(Point{region->x + region->w / 2.0, region->y + region->h / 2.0});
  };
  const Point centre = moved(0, 0), right = moved(1, 0), below = moved(0, 1);
  const double growth =
      std::abs((right.x - centre.x) * (below.y - centre.y) - (right.y - centre.y) * (below.x - centre.x));
  write_measures(gst_video_region_of_interest_meta_get_param(region, kMeasures),
                 static_cast<unsigned>(std::lround(*old.area * growth)), {centre.x - 0.5, centre.y - 0.5});
}

std::vector<Rectangle> rectangles_in(const std::vector<int>& numbers, const std::string& name) {
  if (numbers.size() % 4 != 0) {
    throw IgnoredValue(name + " has " + std::to_string(numbers.size()) +
                       " numbers, and is ignored. Give x, y, width and height for each region.");
  }
  std::vector<Rectangle> rectangles;
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    if (numbers[i + 2] < 0 || numbers[i + 3] < 0)
      throw IgnoredValue(name + " has a negative width or height, and is ignored.");
    rectangles.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
  }
  return rectangles;
}

}  // namespace gpufilters
