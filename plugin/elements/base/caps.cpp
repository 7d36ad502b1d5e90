#include "elements/base/caps.hpp"

#include <string>

namespace gpufilters {
namespace {

/// Empty if the kind holds none of them.
Ref<GstCaps> formats_in(const MemoryKind& kind, Intake intake) {
  const std::span<const Format> formats = intake == Intake::Bayer ? bayer_formats() : raw_formats();
  std::string list;
  for (const Format& format : formats) {
    if (kind.holds(format)) list += (list.empty() ? "" : ", ") + std::string(format.name);
  }
  if (list.empty()) return Ref<GstCaps>(gst_caps_new_empty());
  const std::string side = "(int)[1, " + std::to_string(kMaxFrameSide) + "]";
  const std::string media =
      media_type_of(formats[0]) + (kind.is_system() ? "" : std::string("(") + kind.feature + ")");
  const std::string text = media + ", format=(string){" + list + "}, width=" + side + ", height=" + side +
                           ", framerate=(fraction)[0/1, 2147483647/1]" + kind.fields;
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

/// False if the size is refused.
bool transform_size(GstStructure* structure, GstPadDirection direction, const CapsRules& rules) {
  const Motion& motion = rules.motion;
  if (motion.reflections.transpose) exchange_sides(structure);
  if (motion.sizing == Motion::Sizing::Kept) return true;
  const bool is_derived = direction == GST_PAD_SINK && motion.sizing == Motion::Sizing::FromSettings;
  const std::optional<Geometry> input = is_derived ? geometry_of(structure) : std::nullopt;
  if (const Geometry output = input ? motion.size(*input) : Geometry{}; input && within_size_limit(output)) {
    gst_structure_set(structure, "width", G_TYPE_INT, output.width, "height", G_TYPE_INT, output.height,
                      nullptr);
    return true;
  }
  gst_structure_remove_fields(structure, "width", "height", nullptr);
  if (motion.is_sized_downstream()) gst_structure_remove_field(structure, "pixel-aspect-ratio");
  return !input || !rules.refuses_oversize;
}

Ref<GstCaps> intersect(const Ref<GstCaps>& first, GstCaps* second) {
  return Ref<GstCaps>(gst_caps_intersect_full(first.get(), second, GST_CAPS_INTERSECT_FIRST));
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

Ref<GstCaps> template_caps(Intake intake) {
  GstCaps* caps = gst_caps_new_empty();
  for (const MemoryKind* kind : kMemoryKinds) gst_caps_append(caps, formats_in(*kind, intake).release());
  return Ref<GstCaps>(caps);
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

Ref<GstCaps> transform_caps(GstCaps* caps, GstPadDirection direction, const CapsRules& rules) {
  Ref<GstCaps> same_format(gst_caps_new_empty());
  Ref<GstCaps> any_format(gst_caps_new_empty());
  const auto add = [](Ref<GstCaps>& list, const GstStructure* structure) {
    list.reset(gst_caps_merge_structure(list.release(), gst_structure_copy(structure)));
  };
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const Ref<GstStructure> structure(gst_structure_copy(gst_caps_get_structure(caps, i)));
    if (std::ranges::count(rules.kinds, &MemoryKind::of(gst_caps_get_features(caps, i))) == 0 ||
        has_value(structure.get(), "interlace-mode", "alternate") ||
        has_value(structure.get(), "interlace-mode", "fields")) {
      continue;
    }
    gst_structure_remove_field(structure.get(), "texture-target");
    // Best of all, upstream makes the very frames that downstream wants.
    if (direction == GST_PAD_SRC && rules.asks_for_size) add(same_format, structure.get());
    if (!transform_size(structure.get(), direction, rules)) continue;
    transform_fields(structure.get(), direction, rules.motion);
    if (rules.intake == Intake::Bayer) {
      gst_structure_set_name(structure.get(), direction == GST_PAD_SRC ? "video/x-bayer" : "video/x-raw");
      gst_structure_remove_fields(structure.get(), "format", "colorimetry", "chroma-site", nullptr);
    }
    // Upstream had best make the colours that downstream wants; what the output gets is settled in fixation.
    if (direction == GST_PAD_SRC) add(same_format, structure.get());
    gst_structure_remove_fields(structure.get(), "colorimetry", "chroma-site", nullptr);
    add(same_format, structure.get());
    gst_structure_remove_field(structure.get(), "format");
    add(any_format, structure.get());
  }

  const Intake other = direction == GST_PAD_SRC ? rules.intake : Intake::Raw;
  Ref<GstCaps> result(gst_caps_new_empty());
  if (gst_caps_is_empty(any_format.get())) return result;
  for (const MemoryKind* kind : rules.kinds) {
    const Ref<GstCaps> formats = formats_in(*kind, other);
    for (const GstCaps* frames : {same_format.get(), any_format.get()}) {
      const Ref<GstCaps> in_kind(gst_caps_copy(frames));
      if (!kind->is_system())
        gst_caps_set_features_simple(in_kind.get(), gst_caps_features_new(kind->feature, nullptr));
      result.reset(gst_caps_merge(result.release(), intersect(in_kind, formats.get()).release()));
    }
  }
  return result;
}

Ref<GstCaps> query_caps(GstPadDirection direction, GstPad* other_pad, GstCaps* filter,
                        const CapsRules& rules) {
  const Ref<GstCaps> own = template_caps(direction == GST_PAD_SINK ? rules.intake : Intake::Raw);
  const Ref<GstCaps> possible(gst_pad_get_pad_template_caps(other_pad));
  Ref<GstCaps> asked = filter != nullptr
                           ? transform_caps(intersect(share(filter), own.get()).get(), direction, rules)
                           : nullptr;
  if (asked && gst_caps_is_empty(asked.get())) return asked;
  const Ref<GstCaps> peer =
      intersect(Ref<GstCaps>(gst_pad_peer_query_caps(other_pad, asked.get())), possible.get());
  Ref<GstCaps> result = transform_caps(peer.get(), GST_PAD_DIRECTION(other_pad), rules);
  return filter != nullptr ? intersect(share(filter), result.get()) : std::move(result);
}

}  // namespace gpufilters
