#include "elements/base/scan_caps.hpp"

#include <gst/video/video.h>

namespace gpufilters {
namespace {

constexpr const char* kMode = "interlace-mode";

/// Whether the structure's mode may be one of a list such as "{mixed, interleaved}".
bool allows(const GstStructure* structure, const std::string& modes) {
  g_auto(GValue) list = G_VALUE_INIT;
  gst_value_deserialize(g_value_init(&list, GST_TYPE_LIST), modes.c_str());
  const GValue* own = gst_structure_get_value(structure, kMode);
  return own == nullptr || gst_value_intersect(nullptr, own, &list);
}

/// A rate that is not one number is left free.
void scale_rate(GstStructure* structure, Ratio factor) {
  Ratio rate;
  if (gst_structure_get_fraction(structure, "framerate", &rate.numerator, &rate.denominator) &&
      gst_util_fraction_multiply(rate.numerator, rate.denominator, factor.numerator, factor.denominator,
                                 &rate.numerator, &rate.denominator)) {
    gst_structure_set(structure, "framerate", GST_TYPE_FRACTION, rate.numerator, rate.denominator, nullptr);
  } else if (factor != Ratio{}) {
    gst_structure_remove_field(structure, "framerate");
  }
}

std::vector<Ref<GstStructure>> deinterlaced(const GstStructure* structure, bool is_fixed,
                                            GstPadDirection direction, const Motion& motion) {
  std::vector<Ref<GstStructure>> all;
  const auto add = [&](const char* mode, Ratio factor) {
    GstStructure* made = all.emplace_back(gst_structure_copy(structure)).get();
    gst_structure_remove_fields(made, kMode, "field-order", nullptr);
    if (mode != nullptr) gst_structure_set(made, kMode, G_TYPE_STRING, mode, nullptr);
    scale_rate(made, factor);
  };
  const bool may_be_progressive = allows(structure, "{progressive}");
  if (may_be_progressive && !motion.overrules_scan) add("progressive", {});
  if (direction == GST_PAD_SINK) {
    const bool is_silent = is_fixed && !gst_structure_has_field(structure, kMode);
    if (motion.overrules_scan || (!is_silent && allows(structure, "{interleaved, mixed, alternate}")))
      add("progressive", {motion.pictures_per_frame, 1});
  } else if (may_be_progressive) {
    if (motion.overrules_scan) add("progressive", {1, motion.pictures_per_frame});
    for (const char* mode : {"interleaved", "mixed"}) add(mode, {1, motion.pictures_per_frame});
  }
  return all;
}

void transform_order(GstStructure* structure, GstPadDirection direction, const Motion& motion) {
  if (motion.mixes_fields()) {
    gst_structure_remove_fields(structure, kMode, "field-order", nullptr);
    if (direction == GST_PAD_SINK) gst_structure_set(structure, kMode, G_TYPE_STRING, "progressive", nullptr);
    return;
  }
  int height = 0;  // If it is not known, the fields may swap.
  const bool is_known = gst_structure_get_int(structure, "height", &height);
  if (!motion.swaps_fields(height)) return;
  const bool top_first = has_value(structure, "field-order", "top-field-first");
  if (is_known && (top_first || has_value(structure, "field-order", "bottom-field-first"))) {
    gst_structure_set(structure, "field-order", G_TYPE_STRING,
                      top_first ? "bottom-field-first" : "top-field-first", nullptr);
  } else {
    gst_structure_remove_field(structure, "field-order");
  }
}

}  // namespace

std::vector<Ref<GstStructure>> transform_scan(const GstStructure* structure, bool is_fixed,
                                              GstPadDirection direction, const Motion& motion) {
  if (motion.pictures_per_frame > 0) return deinterlaced(structure, is_fixed, direction, motion);
  std::vector<Ref<GstStructure>> one;
  transform_order(one.emplace_back(gst_structure_copy(structure)).get(), direction, motion);
  return one;
}

void join_scans(GstCaps* caps, GstCaps* filter) {
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    GstStructure* woven = gst_caps_get_structure(caps, i);
    if (!has_value(woven, kMode, "interleaved")) continue;
    const Ref<GstStructure> plain(gst_structure_copy(woven));
    gst_structure_set(plain.get(), kMode, G_TYPE_STRING, "progressive", nullptr);
    const GstCapsFeatures* features = gst_caps_get_features(caps, i);
    if (!gst_caps_is_subset_structure_full(caps, plain.get(), features)) continue;
    gst_structure_remove_field(plain.get(), kMode);
    if (gst_caps_is_subset_structure_full(filter, plain.get(), features))
      gst_structure_remove_field(woven, kMode);
  }
}

bool has_alternate_feature(const GstCapsFeatures* features) {
  return gst_caps_features_get_size(features) == 1 &&
         gst_caps_features_contains(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
}

void add_alternate_twins(GstCaps* caps) {
  for (guint i = 0, count = gst_caps_get_size(caps); i < count; ++i) {
    if (!gst_caps_features_is_equal(gst_caps_get_features(caps, i), GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY) ||
        !allows(gst_caps_get_structure(caps, i), "{interleaved}"))
      continue;
    GstStructure* twin = gst_structure_copy(gst_caps_get_structure(caps, i));
    gst_structure_set(twin, kMode, G_TYPE_STRING, "alternate", nullptr);
    gst_caps_append_structure_full(caps, twin,
                                   gst_caps_features_new(GST_CAPS_FEATURE_FORMAT_INTERLACED, nullptr));
  }
}

}  // namespace gpufilters
