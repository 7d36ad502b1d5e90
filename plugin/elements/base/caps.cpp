#include "elements/base/caps.hpp"

#include <map>
#include <string>

#include "elements/base/scan_caps.hpp"

namespace gpufilters {
namespace {

/// All that one kind of memory takes of one intake.
struct Offer {
  Offer(const MemoryKind& kind, Intake intake) {
    const std::span<const Format> all = intake == Intake::Bayer                        ? bayer_formats()
                                        : intake != Intake::Output && kind.is_system() ? input_formats()
                                                                                       : raw_formats();
    std::string list;
    for (const Format& format : all) {
      if (!kind.holds(format)) continue;
      formats.push_back(&format);
      list += (list.empty() ? "" : ", ") + std::string(format.name);
    }
    const std::string media =
        media_type_of(all[0]) + (kind.is_system() ? "" : std::string("(") + kind.feature + ")");
    const std::string side = "(int)[1, " + std::to_string(kMaxFrameSide) + "]";
    const std::string rest =
        ", width=" + side + ", height=" + side + ", framerate=(fraction)[0/1, 2147483647/1]" + kind.fields;
    const auto parsed = [&](const std::string& text) {
      GstCaps* made = list.empty() ? gst_caps_new_empty() : gst_caps_from_string(text.c_str());
      GST_MINI_OBJECT_FLAG_SET(made, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
      return made;
    };
    caps = parsed(media + ", format=(string){" + list + "}" + rest);
    caps_without_format = parsed(media + rest);
  }

  std::vector<const Format*> formats;
  GstCaps* caps;  ///< Empty if it holds none of them.
  GstCaps* caps_without_format;
};

const Offer& offer_of(const MemoryKind& kind, Intake intake) {
  static const auto* const all = [] {  // Never destroyed, as the classes whose caps they are.
    auto* made = new std::map<std::pair<const MemoryKind*, Intake>, Offer>;
    for (const MemoryKind* each : kMemoryKinds) {
      for (const Intake taken : {Intake::Raw, Intake::Bayer, Intake::Output})
        made->try_emplace({each, taken}, *each, taken);
    }
    return made;
  }();
  return all->at({&kind, intake < Intake::Bayer ? Intake::Raw : intake});
}

/// Upstream attaches its overlays only if the caps may say so.
void add_overlay_twins(GstCaps* caps) {
  GstCaps* twins = gst_caps_copy(caps);
  for (guint i = 0; i < gst_caps_get_size(twins); ++i)
    gst_caps_features_add(gst_caps_get_features(twins, i),
                          GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  gst_caps_append(caps, twins);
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

Intake intake_at(GstPadDirection direction, const CapsRules& rules) {
  return direction == GST_PAD_SINK ? rules.intake : Intake::Output;
}

/// Whether the pad of `direction` can have any of one structure of `caps`.
bool can_take(GstCaps* caps, guint index, GstPadDirection direction, const CapsRules& rules) {
  const GstStructure* structure = gst_caps_get_structure(caps, index);
  g_autoptr(GstCapsFeatures) features = gst_caps_features_copy(gst_caps_get_features(caps, index));
  if (intake_at(direction, rules) == Intake::RawWithOverlays)
    gst_caps_features_remove(features, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  const MemoryKind& kind = MemoryKind::of(features);
  const Offer& offer = offer_of(kind, intake_at(direction, rules));
  // GStreamer is slow to find one format in the list of all.
  const char* format = gst_structure_get_string(structure, "format");
  if (format != nullptr && std::ranges::count(offer.formats, std::string_view(format), &Format::name) == 0)
    return false;
  const bool is_alternate = direction == GST_PAD_SINK && rules.motion.pictures_per_frame > 0 &&
                            kind.is_system() && has_alternate_feature(features);
  GstCaps* offered = format != nullptr ? offer.caps_without_format : offer.caps;
  return std::ranges::count(rules.kinds, &kind) > 0 && !gst_caps_is_empty(offered) &&
         (is_alternate || gst_caps_features_is_equal(features, gst_caps_get_features(offered, 0))) &&
         gst_structure_can_intersect(structure, gst_caps_get_structure(offered, 0)) &&
         (is_alternate || !has_value(structure, "interlace-mode", "alternate")) &&
         !has_value(structure, "interlace-mode", "fields");
}

/// Null caps may name any.
bool may_name(GstCaps* caps, const MemoryKind& kind) {
  if (caps == nullptr || gst_caps_is_any(caps)) return true;
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstCapsFeatures* features = gst_caps_get_features(caps, i);
    if (gst_caps_features_is_any(features) || &MemoryKind::of(features) == &kind) return true;
  }
  return false;
}

/// What the other pad can have, in no kind of memory yet.
struct Frames {
  Ref<GstCaps> same_format;
  Ref<GstCaps> any_format;
};

Frames transform_frames(GstCaps* caps, GstPadDirection direction, const CapsRules& rules) {
  Ref<GstCaps> same_format(gst_caps_new_empty());
  Ref<GstCaps> any_format(gst_caps_new_empty());
  const auto add = [](Ref<GstCaps>& list, const GstStructure* structure) {
    list.reset(gst_caps_merge_structure(list.release(), gst_structure_copy(structure)));
  };
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    if (!can_take(caps, i, direction, rules)) continue;
    const Ref<GstStructure> structure(gst_structure_copy(gst_caps_get_structure(caps, i)));
    gst_structure_remove_field(structure.get(), "texture-target");
    // Best of all, upstream makes the very frames that downstream wants.
    if (direction == GST_PAD_SRC && rules.asks_for_size) add(same_format, structure.get());
    if (!transform_size(structure.get(), direction, rules)) continue;
    if (rules.intake == Intake::Bayer) {
      gst_structure_set_name(structure.get(), direction == GST_PAD_SRC ? "video/x-bayer" : "video/x-raw");
      gst_structure_remove_fields(structure.get(), "format", "colorimetry", "chroma-site", nullptr);
    }
    for (const Ref<GstStructure>& scanned :
         transform_scan(structure.get(), gst_caps_is_fixed(caps), direction, rules.motion)) {
      // Upstream had best make the colours that downstream wants; what the output gets is settled in
      // fixation.
      if (direction == GST_PAD_SRC) add(same_format, scanned.get());
      gst_structure_remove_fields(scanned.get(), "colorimetry", "chroma-site", kHdrFields[0], kHdrFields[1],
                                  nullptr);
      add(same_format, scanned.get());
      gst_structure_remove_field(scanned.get(), "format");
      add(any_format, scanned.get());
    }
  }
  return {std::move(same_format), std::move(any_format)};
}

Ref<GstCaps> in_kind(const Ref<GstCaps>& frames, const MemoryKind& kind) {
  if (kind.is_system()) return share(frames.get());
  Ref<GstCaps> copy(gst_caps_copy(frames.get()));
  gst_caps_set_features_simple(copy.get(), gst_caps_features_new(kind.feature, nullptr));
  return copy;
}

/// What the other pad can have when the pad of `direction` has `caps`. Kinds of memory keep their order, and
/// within each the same format comes first. Those that `filter` lacks are left out.
Ref<GstCaps> transform_caps(GstCaps* caps, GstPadDirection direction, const CapsRules& rules,
                            GstCaps* filter) {
  const Frames frames = transform_frames(caps, direction, rules);
  Ref<GstCaps> result(gst_caps_new_empty());
  if (gst_caps_is_empty(frames.any_format.get())) return result;
  for (const MemoryKind* kind : rules.kinds) {
    if (!may_name(filter, *kind)) continue;
    GstCaps* offered = offer_of(*kind, direction == GST_PAD_SRC ? rules.intake : Intake::Output).caps;
    for (const Ref<GstCaps>* each : {&frames.same_format, &frames.any_format})
      result.reset(gst_caps_merge(result.release(), intersect(in_kind(*each, *kind), offered).release()));
  }
  if (direction == GST_PAD_SRC && rules.motion.pictures_per_frame > 0) add_alternate_twins(result.get());
  if (direction == GST_PAD_SRC && rules.intake == Intake::RawWithOverlays) add_overlay_twins(result.get());
  return result;
}

}  // namespace

Ref<GstCaps> template_caps(Intake intake, std::span<const MemoryKind* const> kinds) {
  GstCaps* caps = gst_caps_new_empty();
  for (const MemoryKind* kind : kinds) gst_caps_append(caps, gst_caps_ref(offer_of(*kind, intake).caps));
  if (intake == Intake::RawOrAlternate) add_alternate_twins(caps);
  if (intake == Intake::RawWithOverlays) add_overlay_twins(caps);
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

Ref<GstCaps> lacking_caps() {
  guint count = 0;
  const GstVideoFormat* all = gst_video_formats_raw(&count);
  std::vector<GstVideoFormat> lacking(all, all + count);
  std::erase_if(lacking, [](GstVideoFormat format) {
    return find_format(gst_video_format_to_string(format)) != nullptr;
  });
  return Ref<GstCaps>(gst_video_make_raw_caps(lacking.data(), lacking.size()));
}

std::string lacking_format_of(GstCaps* caps) {
  const char* name = nullptr;
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstStructure* structure = gst_caps_get_structure(caps, i);
    name = gst_structure_get_string(structure, "format");
    if (name == nullptr || find_format(name) != nullptr ||
        !gst_structure_has_name(structure, "video/x-raw") ||
        !gst_caps_features_is_equal(gst_caps_get_features(caps, i), GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY))
      return "";
  }
  return name != nullptr ? name : "";
}

std::span<const Format* const> formats_in(const MemoryKind& kind) {
  return offer_of(kind, Intake::Output).formats;
}

bool accepts_caps(GstCaps* caps, GstPadDirection direction, const CapsRules& rules) {
  return gst_caps_get_size(caps) > 0 && can_take(caps, 0, direction, rules);
}

Ref<GstCaps> possible_outputs(GstCaps* input, const CapsRules& rules, GstCaps* downstream) {
  const Ref<GstCaps> any_format = transform_frames(input, GST_PAD_SINK, rules).any_format;
  Ref<GstCaps> result(gst_caps_new_empty());
  for (const MemoryKind* kind : rules.kinds) {
    if (!may_name(downstream, *kind)) continue;
    GstCaps* offered = offer_of(*kind, Intake::Output).caps_without_format;
    gst_caps_append(result.get(), intersect(in_kind(any_format, *kind), offered).release());
  }
  return result;
}

Ref<GstCaps> query_caps(GstPadDirection direction, GstPad* other_pad, GstCaps* filter,
                        const CapsRules& rules) {
  Ref<GstCaps> asked;
  if (filter != nullptr) {
    const Ref<GstCaps> wanted =
        gst_caps_is_any(filter) ? template_caps(intake_at(direction, rules)) : share(filter);
    asked = direction == GST_PAD_SINK ? possible_outputs(wanted.get(), rules, nullptr)
                                      : transform_caps(wanted.get(), direction, rules, nullptr);
    if (gst_caps_is_empty(asked.get())) return asked;
  }
  Ref<GstCaps> peer(gst_pad_peer_query_caps(other_pad, asked.get()));
  if (gst_caps_is_any(peer.get())) peer.reset(gst_pad_get_pad_template_caps(other_pad));
  Ref<GstCaps> result = transform_caps(peer.get(), GST_PAD_DIRECTION(other_pad), rules, filter);
  if (filter == nullptr) return result;
  result.reset(gst_caps_make_writable(intersect(share(filter), result.get()).release()));
  if (direction == GST_PAD_SINK && rules.motion.pictures_per_frame > 0) join_scans(result.get(), filter);
  return result;
}

}  // namespace gpufilters
