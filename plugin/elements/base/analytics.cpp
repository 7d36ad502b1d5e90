#include "elements/base/analytics.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>
#include <stdexcept>
#include <tuple>

#include "os/library.hpp"

namespace gpufilters {
namespace {

/// GstAnalyticsMtd, which names one entry of a meta.
struct Entry {
  guint id;
  GstMeta* meta;
};

/// The start of an object's entry. GStreamer keeps this layout private, but has no other way to change a box.
struct StoredObject {
  GQuark label;
  Rectangle box;
  gfloat radians;  ///< Clockwise, about the box's centre.
};

struct Analytics {
  Analytics() {
    // Whoever made the meta has loaded the library, or has it linked in.
    const os::Library library =
        os::Library::if_loaded("libgstanalytics-1.0.so.0").value_or(os::Library::whole_program());
    library.find(oriented_location, "gst_analytics_od_mtd_get_oriented_location");
    library.find(entry_size, "gst_analytics_mtd_get_size");
    library.find(entry_data, "gst_analytics_relation_meta_get_mtd_data");
    library.find(track_type, "gst_analytics_tracking_mtd_get_mtd_type");
    library.find(track_info, "gst_analytics_tracking_mtd_get_info");
    library.find(related, "gst_analytics_relation_meta_get_direct_related");
    if (!library.find(iterate, "gst_analytics_relation_meta_iterate") ||
        !library.find(object_type, "gst_analytics_od_mtd_get_mtd_type") ||
        !library.find(location, "gst_analytics_od_mtd_get_location") ||
        !library.find(label, "gst_analytics_od_mtd_get_obj_type"))
      throw std::runtime_error("a frame has analytics metas, but libgstanalytics-1.0 is not loaded");
  }

  gboolean (*iterate)(GstMeta*, gpointer* position, guintptr type, Entry*) = nullptr;
  guintptr (*object_type)() = nullptr;
  GQuark (*label)(const Entry*) = nullptr;
  gboolean (*location)(const Entry*, gint* x, gint* y, gint* width, gint* height,
                       gfloat* confidence) = nullptr;
  guintptr (*track_type)() = nullptr;
  gboolean (*track_info)(const Entry*, guint64* id, GstClockTime* first, GstClockTime* last,
                         gboolean* is_lost) = nullptr;
  gboolean (*related)(GstMeta*, guint id, int relations, guintptr type, gpointer* position, Entry*) = nullptr;
  /// From 1.26 on.
  gboolean (*oriented_location)(const Entry*, gint* x, gint* y, gint* width, gint* height, gfloat* radians,
                                gfloat* confidence) = nullptr;
  gsize (*entry_size)(const Entry*) = nullptr;
  gpointer (*entry_data)(const GstMeta*, guint id) = nullptr;
};

const Analytics& analytics() {
  static const Analytics functions;
  return functions;
}

struct Object : StoredObject {
  Entry entry;
  gfloat confidence;
};

std::vector<Object> objects_of(GstMeta* meta) {
  if (std::string_view(g_type_name(meta->info->api)) != "GstAnalyticsRelationMetaAPI") return {};
  const Analytics& api = analytics();
  std::vector<Object> objects;
  gpointer position = nullptr;
  Entry entry{};
  while (api.iterate(meta, &position, api.object_type(), &entry)) {
    Rectangle box;
    gfloat radians = 0;
    gfloat confidence = 0;
    if (api.oriented_location != nullptr
            ? api.oriented_location(&entry, &box.x, &box.y, &box.width, &box.height, &radians, &confidence)
            : api.location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence))
      objects.push_back({{api.label(&entry), box, radians}, entry, confidence});
  }
  return objects;
}

std::optional<std::uint64_t> track_of(const Entry& object) {
  constexpr int kAnyRelation = G_MAXINT;
  const Analytics& api = analytics();
  Entry track{};
  guint64 id = 0;
  const bool is_tracked =
      api.related != nullptr && api.track_type != nullptr && api.track_info != nullptr &&
      api.related(object.meta, object.id, kAnyRelation, api.track_type(), nullptr, &track) &&
      api.track_info(&track, &id, nullptr, nullptr, nullptr);
  return is_tracked ? std::optional(id) : std::nullopt;
}

/// Whether the entry holds what its getters gave, in the layout of StoredObject.
bool is_rewritable(const Object& object) {
  const Analytics& api = analytics();
  return api.entry_size != nullptr && api.entry_data != nullptr &&
         api.entry_size(&object.entry) >= sizeof(StoredObject) &&
         std::memcmp(api.entry_data(object.entry.meta, object.entry.id),
                     static_cast<const StoredObject*>(&object), sizeof(StoredObject)) == 0;
}

int whole(double value) { return static_cast<int>(std::clamp(value, -1e9, 1e9)); }

StoredObject moved(const StoredObject& object, const Affine& map) {
  const auto& [x, y, width, height] = object.box;
  const Point first = map({1.0 * x, 1.0 * y});
  const Point second = map({1.0 * x + width, 1.0 * y + height});
  const auto side = [](double one_end, double other_end) {
    const int start = whole(std::round(std::min(one_end, other_end)));
    return std::pair(start, whole(std::round(std::max(one_end, other_end))) - start);
  };
  StoredObject result = object;
  std::tie(result.box.x, result.box.width) = side(first.x, second.x);
  std::tie(result.box.y, result.box.height) = side(first.y, second.y);
  // A right angle only exchanges the sides.
  const bool mirrors = map.per_x.x * map.per_y.y < map.per_x.y * map.per_y.x;
  if (mirrors) result.radians = static_cast<gfloat>(std::fmod(2 * G_PI - object.radians, 2 * G_PI));
  return result;
}

/// Around a box that is turned about its centre, rounded outward.
Rectangle around(const Rectangle& box, double radians) {
  if (radians == 0 || !std::isfinite(radians)) return box;
  const auto side = [&](int start, int length, int other) {
    const double centre = start + length / 2.0;
    const double reach = (std::abs(std::cos(radians) * length) + std::abs(std::sin(radians) * other)) / 2;
    const int first = whole(std::floor(centre - reach));
    return std::pair(first, whole(std::ceil(centre + reach)) - first);
  };
  const auto [x, width] = side(box.x, box.width, box.height);
  const auto [y, height] = side(box.y, box.height, box.width);
  return {x, y, width, height};
}

}  // namespace

std::vector<Region> detected_objects(GstMeta* meta) {
  std::vector<Region> boxes;
  for (const Object& object : objects_of(meta))
    boxes.push_back(
        {around(object.box, object.radians), object.label, object.confidence, track_of(object.entry)});
  return boxes;
}

bool turned_boxes_can_follow(GstMeta* meta, const Affine& map) {
  const double unevenness =
      std::abs(std::hypot(map.per_x.x, map.per_x.y) - std::hypot(map.per_y.x, map.per_y.y));
  return std::ranges::all_of(objects_of(meta), [&](const Object& object) {
    const double most_pixels_off = unevenness * std::hypot(object.box.width, object.box.height) / 2;
    return object.radians == 0 || (most_pixels_off <= 0.5 && is_rewritable(object));
  });
}

void correct_turned_boxes(GstBuffer* target, GstMeta* original, const Affine& map) {
  const std::vector<Object> before = objects_of(original);
  GstMeta* copy = before.empty() ? nullptr : gst_buffer_get_meta(target, original->info->api);
  if (copy == nullptr) return;
  const std::vector<Object> all = objects_of(copy);
  if (all.size() < before.size()) return;
  const std::span after = std::span(all).last(before.size());  // GStreamer appends to a meta that is there.
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].radians == 0) continue;
    const StoredObject corrected = moved(before[i], map);
    std::memcpy(analytics().entry_data(copy, after[i].entry.id), &corrected, sizeof corrected);
  }
}

}  // namespace gpufilters
