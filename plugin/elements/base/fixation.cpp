#include "elements/base/fixation.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "elements/base/sizing.hpp"
#include "memory/kind.hpp"

namespace gpufilters {
namespace {

std::vector<const char*> strings_in(const GstStructure* structure, const char* field) {
  const GValue* value = gst_structure_get_value(structure, field);
  if (value == nullptr) return {};
  const bool is_list = GST_VALUE_HOLDS_LIST(value);
  std::vector<const char*> strings;
  for (guint i = 0; i < (is_list ? gst_value_list_get_size(value) : 1); ++i) {
    const GValue* item = is_list ? gst_value_list_get_value(value, i) : value;
    if (G_VALUE_HOLDS_STRING(item) && g_value_get_string(item) != nullptr)
      strings.push_back(g_value_get_string(item));
  }
  return strings;
}

/// Sets `field` to `wanted` if it is free, else to the allowed value that is nearest to it.
void fixate_string(GstStructure* structure, const char* field, const char* wanted) {
  if (gst_structure_has_field(structure, field)) {
    gst_structure_fixate_field_string(structure, field, wanted);
  } else {
    gst_structure_set(structure, field, G_TYPE_STRING, wanted, nullptr);
  }
}

/// The first that downstream names.
const MemoryKind& preferred_memory(const GstCaps* downstream, bool may_be_indirect) {
  for (guint i = 0; i < gst_caps_get_size(downstream); ++i) {
    const GstCapsFeatures* features = gst_caps_get_features(downstream, i);
    const MemoryKind& kind = MemoryKind::of(features);
    if (kind.may_be_indirect && !may_be_indirect) continue;
    if (!kind.is_system() || gst_caps_features_is_equal(features, GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY))
      return kind;
  }
  return kSystemMemory;
}

/// Lower is better: first what is lost, from the worst down, then the work and the bytes that are wasted.
auto conversion_cost(const Format& from, const Format& to) {
  const int coarser = to.chroma_shift_x + to.chroma_shift_y - from.chroma_shift_x - from.chroma_shift_y;
  const int shallower = from.depth() - to.depth();
  // Two bits of alpha are no place for more.
  const bool keeps_alpha = to.has('A') && (!to.is_bit_packed() || from.is_bit_packed());
  return std::tuple(
      to.is_gray() && !from.is_gray(), from.has('A') && !keeps_alpha, to.depth() < std::min(from.depth(), 8),
      from.is_gray() ? 0 : std::max(coarser, 0), std::max(shallower, 0), to.is_deep() != from.is_deep(),
      to.is_rgb() != from.is_rgb() || to.is_yuv() != from.is_yuv(), to.has('A') != from.has('A'),
      from.is_gray() ? -coarser : std::abs(coarser), &from != &to, to.is_bit_packed(), -shallower);
}

/// The format that the output would best have.
const Format& natural_format(const Format& input, const Motion& motion) {
  if (input.is_bayer() || (input.is_gray() && motion.adds_color))
    return format_named(input.is_deep() ? "ARGB64" : "BGRx");
  return input.is_bit_packed() ? input : input.unpacked();
}

/// How far a format is from those that all of an encoder's viewers show rightly.
auto unfitness(const Format& input, const Format& format, const Audience& audience) {
  if (audience.names_format) return std::tuple(false, false, false);
  const bool is_video = audience.most_bits > 0;
  return std::tuple(audience.is_of_jpeg && (format.is_rgb() || format.is_deep()),
                    is_video && format.chroma_shift_y == 0,
                    is_video && format.depth() != (input.is_deep() ? audience.most_bits : 8));
}

bool same_samples(const GstVideoColorimetry& a, const GstVideoColorimetry& b, const Format& format) {
  return a.range == b.range && (a.matrix == b.matrix || !format.is_yuv());
}

void fixate_colorimetry(GstStructure* output, const Format& format, int height, const GstStructure* input,
                        const VideoFormat& source, const Audience& audience) {
  const Format& from = *source.frame.format;
  const char* given = gst_structure_get_string(input, "colorimetry");
  const GstVideoColorimetry theirs = colorimetry_of(given, from, source.frame.height);
  const bool same_model = format.is_yuv() == from.is_yuv() && format.is_rgb() == from.is_rgb();

  GstVideoColorimetry wanted =
      same_model && !format.is_gray() ? theirs : colorimetry_of(nullptr, format, height);
  wanted.transfer = given != nullptr ? theirs.transfer : source.video.colorimetry.transfer;
  wanted.primaries = given != nullptr ? theirs.primaries : source.video.colorimetry.primaries;

  const Light& light = source.frame.color.light;
  const bool loses_depth = audience.most_bits == 8 || (from.is_deep() && !format.is_deep());
  const bool becomes_plain = audience.is_of_jpeg || given == nullptr ||
                             (light.is_hdr() && loses_depth && !(audience.names_format && format.is_deep()));
  if (becomes_plain && light_of(wanted).differs_from({})) {
    wanted.transfer = format.is_yuv() ? GST_VIDEO_TRANSFER_BT709 : GST_VIDEO_TRANSFER_SRGB;
    wanted.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
    if (format.is_yuv() && given != nullptr) wanted.matrix = GST_VIDEO_COLOR_MATRIX_BT709;
  }
  if (audience.is_of_jpeg && format.is_yuv()) {
    wanted.range = GST_VIDEO_COLOR_RANGE_0_255;
    wanted.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  }

  // The input's own words, or its silence, stand as long as they mean the same on the output.
  const bool input_suits = (same_model || given == nullptr) && !light.differs_from(light_of(wanted)) &&
                           same_samples(colorimetry_of(given, format, height), wanted, format);
  const Ref<char> spelled(input_suits && given != nullptr ? g_strdup(given)
                                                          : gst_video_colorimetry_to_string(&wanted));
  const std::vector<const char*> allowed = strings_in(output, "colorimetry");
  if (allowed.empty()) {
    if (given != nullptr || !input_suits) fixate_string(output, "colorimetry", spelled.get());
    return;
  }
  const Ref<char> best(g_strdup(*std::ranges::min_element(allowed, {}, [&](const char* text) {
    const GstVideoColorimetry named = colorimetry_of(text, format, height);
    return std::tuple(g_strcmp0(text, spelled.get()) != 0, light_of(named).differs_from(light_of(wanted)),
                      light_of(named).differs_from({}), !same_samples(named, wanted, format));
  })));
  gst_structure_set(output, "colorimetry", G_TYPE_STRING, best.get(), nullptr);
}

/// They hold only for the transfer that they came with.
void carry_hdr_fields(GstStructure* output, const Format& format, const GstStructure* input,
                      const Light& given) {
  const Light light = light_of(colorimetry_of(gst_structure_get_string(output, "colorimetry"), format, 0));
  for (const char* field : kHdrFields) {
    const GValue* value = gst_structure_get_value(input, field);
    if (value != nullptr && light.is_hdr() && light.transfer == given.transfer &&
        !gst_structure_has_field(output, field))
      gst_structure_set_value(output, field, value);
  }
}

void fixate_chroma_site(GstStructure* output, const Format& format, int height, const GstStructure* input,
                        const VideoFormat& source, const Motion& motion) {
  if (format.chroma_shift_x == 0) return;
  // Chroma that is averaged here lies between its pixels.
  const Format& from = *source.frame.format;
  bool on_left = from.chroma_shift_x != 0 && source.frame.color.chroma_on_left;
  bool on_top = from.chroma_shift_y != 0 && source.frame.color.chroma_on_top;
  if (motion.reflections.transpose)
    std::tie(on_left, on_top) = std::pair(on_top, on_left && from.chroma_shift_y != 0);

  const char* given = gst_structure_get_string(input, "chroma-site");
  const bool is_default = !on_top && on_left == (height > 576);
  if (given == nullptr && is_default && !gst_structure_has_field(output, "chroma-site")) return;
  const char* name = on_left ? (on_top ? "cosited" : "mpeg2") : (on_top ? "v-cosited" : "jpeg");
  const bool input_suits = given != nullptr && &from == &format && !motion.reflections.transpose;
  fixate_string(output, "chroma-site", input_suits ? given : name);
}

}  // namespace

OutputChoice choose_output_caps(GstCaps* input, const VideoFormat& source, GstCaps* allowed,
                                GstCaps* downstream, const CapsRules& rules) {
  const Motion& motion = rules.motion;
  const MemoryKind& memory = preferred_memory(downstream, false);
  using Choice = std::pair<guint, const Format*>;
  const auto kind_of = [allowed](const Choice& choice) -> const MemoryKind& {
    return MemoryKind::of(gst_caps_get_features(allowed, choice.first));
  };
  std::vector<Choice> choices;
  for (guint i = 0; i < gst_caps_get_size(allowed); ++i) {
    const GstStructure* structure = gst_caps_get_structure(allowed, i);
    const bool is_open = !gst_structure_has_field(structure, "format");
    const std::vector<const char*> listed = strings_in(structure, "format");
    const std::vector<std::string_view> names(listed.begin(), listed.end());
    for (const Format* format : formats_in(kind_of({i, nullptr}))) {
      if (is_open || std::ranges::count(names, format->name) > 0) choices.emplace_back(i, format);
    }
  }
  if (choices.empty()) return {Ref<GstCaps>(gst_caps_new_empty())};
  const Format& natural = natural_format(*source.frame.format, motion);
  const Geometry wanted = motion.size(source.frame.geometry());
  const std::vector<double> by_size = size_costs(allowed, downstream, wanted, motion.sizing);
  Choice best = *std::ranges::min_element(choices, {}, [&](const Choice& choice) {
    return std::tuple(&kind_of(choice) != &memory, kind_of(choice).may_be_indirect, by_size[choice.first],
                      unfitness(natural, *choice.second, rules.audience),
                      conversion_cost(natural, *choice.second));
  });
  // The same frames, in a kind that downstream likes better.
  const auto twin =
      std::ranges::find_if(choices, [&, liked = &preferred_memory(downstream, true)](const Choice& choice) {
        return &kind_of(choice) == liked && liked != &kind_of(best) && choice.second == best.second &&
               by_size[choice.first] <= by_size[best.first];
      });
  if (twin != choices.end() && rules.is_direct(kind_of(*twin))) best = *twin;
  const auto [index, format] = best;

  Ref<GstCaps> output(gst_caps_copy_nth(allowed, index));
  GstStructure* structure = gst_caps_get_structure(output.get(), 0);
  const GstStructure* given = gst_caps_get_structure(input, 0);
  const auto [frame, has_source_shape] = fixate_size(structure, wanted, motion.sizing);
  gst_structure_set(structure, "format", G_TYPE_STRING, std::string(format->name).c_str(), nullptr);
  fixate_colorimetry(structure, *format, frame.height, given, source, rules.audience);
  carry_hdr_fields(structure, *format, given, source.frame.color.light);
  fixate_chroma_site(structure, *format, frame.height, given, source, motion);

  // What the input leaves unsaid has its default, if downstream asks.
  if (gst_structure_has_field(structure, "interlace-mode"))
    fixate_string(structure, "interlace-mode", "progressive");
  return {Ref<GstCaps>(gst_caps_fixate(output.release())), has_source_shape};
}

}  // namespace gpufilters
