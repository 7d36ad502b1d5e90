#include "metas.hpp"

#include "elements/base/analytics.hpp"
#include "elements/base/regions.hpp"

namespace gpufilters::python {
namespace {

pybind11::object object_of(const GValue* value) {
  if (GST_VALUE_HOLDS_ARRAY(value)) {
    pybind11::list all;
    for (guint i = 0; i < gst_value_array_get_size(value); ++i)
      all.append(object_of(gst_value_array_get_value(value, i)));
    return all;
  }
  if (G_VALUE_HOLDS_DOUBLE(value)) return pybind11::float_(g_value_get_double(value));
  return pybind11::int_(G_VALUE_HOLDS_UINT(value) ? g_value_get_uint(value) : g_value_get_uint64(value));
}

}  // namespace

std::vector<Box> boxes_of(const Picture& picture) {
  std::vector<Box> boxes;
  for (const Region& region : regions_of(picture.buffer.get(), VideoFormat::of(picture.caps.get()), "")) {
    const auto& [x, y, width, height] = region.box;
    const auto across = [&](int edge) { return std::clamp(edge, 0, picture.info.width); };
    const auto down = [&](int edge) { return std::clamp(edge, 0, picture.info.height); };
    const char* label = g_quark_to_string(region.label);
    const Ref<char> text(label != nullptr ? g_utf8_make_valid(label, -1) : nullptr);
    boxes.emplace_back(
        across(x), down(y), across(x + width), down(y + height),
        text ? std::optional<std::string>(text.get()) : std::nullopt, region.confidence, region.area,
        region.centre ? std::optional(std::pair(region.centre->x, region.centre->y)) : std::nullopt);
  }
  return boxes;
}

void replace_boxes(GstBuffer* buffer, const std::vector<Box>& boxes) {
  const auto drop = [](GstBuffer*, GstMeta** meta, gpointer) -> gboolean {
    if ((*meta)->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || !detected_objects(*meta).empty())
      *meta = nullptr;
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, drop, nullptr);
  for (const auto& [left, top, right, bottom, label, confidence, area, centre] : boxes) {
    add_region(buffer,
               {.box = {left, top, right - left, bottom - top},
                .label = label ? g_quark_from_string(label->c_str()) : 0,
                .confidence = confidence,
                .area = area,
                .centre = centre ? std::optional(Point{centre->first, centre->second}) : std::nullopt});
  }
}

pybind11::object histogram_of(const Picture& picture) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(picture.buffer.get(), "GpuHistogramMeta");
  if (meta == nullptr) return pybind11::none();
  const GstStructure* fields = gst_custom_meta_get_structure(meta);
  pybind11::dict all;
  for (int i = 0; i < gst_structure_n_fields(fields); ++i) {
    const char* name = gst_structure_nth_field_name(fields, i);
    all[name] = object_of(gst_structure_get_value(fields, name));
  }
  return all;
}

}  // namespace gpufilters::python
