#include "elements/base/analytics.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "os/library.hpp"

namespace gpufilters {
namespace {

/// GstAnalyticsMtd, which names one entry of a meta.
struct Entry {
  guint id;
  GstMeta* meta;
};

struct Analytics {
  Analytics() {
    // Whoever made the meta has loaded the library, or has it linked in.
    const os::Library library =
        os::Library::if_loaded("libgstanalytics-1.0.so.0").value_or(os::Library::whole_program());
    library.find(oriented_location, "gst_analytics_od_mtd_get_oriented_location");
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
  /// From 1.26 on.
  gboolean (*oriented_location)(const Entry*, gint* x, gint* y, gint* width, gint* height, gfloat* radians,
                                gfloat* confidence) = nullptr;
};

/// Around a box that is turned about its centre, rounded outward.
Rectangle around(const Rectangle& box, double radians) {
  if (radians == 0 || !std::isfinite(radians)) return box;
  const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -1e9, 1e9)); };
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

std::vector<LabelledBox> detected_objects(GstMeta* meta) {
  if (std::string_view(g_type_name(meta->info->api)) != "GstAnalyticsRelationMetaAPI") return {};
  static const Analytics analytics;
  std::vector<LabelledBox> objects;
  gpointer position = nullptr;
  Entry entry{};
  while (analytics.iterate(meta, &position, analytics.object_type(), &entry)) {
    Rectangle box;
    gfloat radians = 0;
    gfloat confidence = 0;
    if (analytics.oriented_location != nullptr
            ? analytics.oriented_location(&entry, &box.x, &box.y, &box.width, &box.height, &radians,
                                          &confidence)
            : analytics.location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence))
      objects.push_back({around(box, radians), analytics.label(&entry), radians != 0});
  }
  return objects;
}

}  // namespace gpufilters
