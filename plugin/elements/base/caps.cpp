#include "elements/base/caps.hpp"

#include <string>

#include "memory/cuda_bridge.hpp"
#include "memory/video_format.hpp"

namespace gpufilters {
namespace {

Ref<GstCaps> all_formats_in(bool cuda_memory) {
  std::string list;
  for (const Format& format : all_formats()) {
    if (!cuda_memory || fits_cuda_memory(format))
      list += (list.empty() ? "" : ", ") + std::string(format.name);
  }
  const std::string side = "(int)[1, " + std::to_string(kMaxFrameSide) + "]";
  const std::string text = std::string("video/x-raw") +
                           (cuda_memory ? "(" + std::string(kCudaFeature) + ")" : "") + ", format=(string){" +
                           list + "}, width=" + side + ", height=" + side +
                           ", framerate=(fraction)[0/1, 2147483647/1]";
  return Ref<GstCaps>(gst_caps_from_string(text.c_str()));
}

bool has_value(const GstStructure* structure, const char* field, std::string_view value) {
  const char* text = gst_structure_get_string(structure, field);
  return text != nullptr && text == value;
}

void exchange_sides(GstStructure* structure) {
  const Ref<GstStructure> before(gst_structure_copy(structure));
  gst_structure_remove_fields(structure, "width", "height", "pixel-aspect-ratio", nullptr);
  for (const auto& [from, to] : {std::pair("width", "height"), std::pair("height", "width")}) {
    if (const GValue* value = gst_structure_get_value(before.get(), from))
      gst_structure_set_value(structure, to, value);
  }
  if (Ratio aspect; gst_structure_get_fraction(before.get(), "pixel-aspect-ratio", &aspect.numerator,
                                               &aspect.denominator) &&
                    aspect.numerator > 0) {
    gst_structure_set(structure, "pixel-aspect-ratio", GST_TYPE_FRACTION, aspect.denominator,
                      aspect.numerator, nullptr);
  }
}

void transform_size(GstStructure* structure, GstPadDirection direction, const Motion& motion) {
  if (motion.reflections.transpose) exchange_sides(structure);
  if (!motion.resizes) return;
  // A size past the limit stays open, so that the caps arrive and get an error that names the cause.
  const std::optional<Geometry> input = direction == GST_PAD_SINK ? geometry_of(structure) : std::nullopt;
  if (const Geometry output = input ? motion.place(*input).output : Geometry{};
      input && within_size_limit(output)) {
    gst_structure_set(structure, "width", G_TYPE_INT, output.width, "height", G_TYPE_INT, output.height,
                      nullptr);
  } else {
    gst_structure_remove_fields(structure, "width", "height", nullptr);
  }
}

void transform_fields(GstStructure* structure, GstPadDirection direction, const Motion& motion) {
  if (motion.mixes_fields()) {
    gst_structure_remove_fields(structure, "interlace-mode", "field-order", nullptr);
    if (direction == GST_PAD_SINK)
      gst_structure_set(structure, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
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

Ref<GstCaps> template_caps() {
  return Ref<GstCaps>(gst_caps_merge(all_formats_in(false).release(), all_formats_in(true).release()));
}

std::optional<Geometry> geometry_of(const GstStructure* structure) {
  Geometry frame;
  Ratio& aspect = frame.pixel_aspect;
  const bool fixed =
      gst_structure_get_int(structure, "width", &frame.width) &&
      gst_structure_get_int(structure, "height", &frame.height) &&
      (!gst_structure_has_field(structure, "pixel-aspect-ratio") ||
       gst_structure_get_fraction(structure, "pixel-aspect-ratio", &aspect.numerator, &aspect.denominator));
  if (aspect.numerator <= 0) aspect = {};
  return fixed ? std::optional(frame) : std::nullopt;
}

Ref<GstCaps> transform_caps(GstCaps* caps, GstPadDirection direction, const Motion& motion, bool with_cuda) {
  Ref<GstCaps> same_format(gst_caps_new_empty());
  Ref<GstCaps> any_format(gst_caps_new_empty());
  const auto add = [](Ref<GstCaps>& list, const GstStructure* structure) {
    list.reset(gst_caps_merge_structure(list.release(), gst_structure_copy(structure)));
  };
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const Ref<GstStructure> structure(gst_structure_copy(gst_caps_get_structure(caps, i)));
    const bool needs_cuda = gst_caps_features_contains(gst_caps_get_features(caps, i), kCudaFeature);
    if ((needs_cuda && !with_cuda) || has_value(structure.get(), "interlace-mode", "alternate") ||
        has_value(structure.get(), "interlace-mode", "fields")) {
      continue;
    }
    transform_size(structure.get(), direction, motion);
    transform_fields(structure.get(), direction, motion);
    // Upstream had best make the colours that downstream wants; what the output gets is settled in fixation.
    if (direction == GST_PAD_SRC) add(same_format, structure.get());
    gst_structure_remove_fields(structure.get(), "colorimetry", "chroma-site", nullptr);
    add(same_format, structure.get());
    gst_structure_remove_field(structure.get(), "format");
    add(any_format, structure.get());
  }

  const Ref<GstCaps> in_system(gst_caps_merge(same_format.release(), any_format.release()));
  Ref<GstCaps> result(
      gst_caps_intersect_full(in_system.get(), all_formats_in(false).get(), GST_CAPS_INTERSECT_FIRST));
  if (with_cuda && !gst_caps_is_empty(in_system.get())) {
    const Ref<GstCaps> in_cuda(gst_caps_copy(in_system.get()));
    gst_caps_set_features_simple(in_cuda.get(), gst_caps_features_new(kCudaFeature, nullptr));
    result.reset(gst_caps_merge(
        result.release(),
        gst_caps_intersect_full(in_cuda.get(), all_formats_in(true).get(), GST_CAPS_INTERSECT_FIRST)));
  }
  return result;
}

}  // namespace gpufilters
