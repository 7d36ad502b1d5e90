#include "elements/compositor/output_caps.hpp"

#include "elements/base/fixation.hpp"

namespace gpufilters {
namespace {

constexpr Geometry kGridSize{1920, 1080};

/// What the pictures would have.
struct Wishes {
  Geometry size;
  Ratio rate{0, 1};
  GstCaps* largest = nullptr;
  bool has_color = false;
};

Wishes wishes_of(const Scene& scene, Ratio pixel_aspect) {
  Wishes wishes{{0, 0, pixel_aspect}};
  const auto reach = [](int start, int length, int asked_start) {
    const std::int64_t bar = std::int64_t{start} - asked_start;
    return static_cast<int>(
        std::clamp<std::int64_t>(std::max<std::int64_t>(start + bar, 0) + length, 1, kMaxFrameSide));
  };
  double most_pixels = -1;
  for (const ScenePad& each : scene.pads()) {
    if (!each.is_picture()) continue;
    const VideoFormat& format = each.format();
    const Rectangle place = scene.placing_of(each, {kGridSize.width, kGridSize.height, pixel_aspect}).place;
    wishes.size.width = std::max(wishes.size.width, reach(place.x, place.width, each.settings.x));
    wishes.size.height = std::max(wishes.size.height, reach(place.y, place.height, each.settings.y));
    if (const Ratio rate{format.video.fps_n, format.video.fps_d}; rate.value() > wishes.rate.value())
      wishes.rate = rate;
    wishes.has_color |= !format.frame.format->is_gray();
    if (const double pixels = 1.0 * place.width * place.height; pixels > most_pixels) {
      most_pixels = pixels;
      wishes.largest = each.input->caps();
    }
  }
  if (wishes.rate.numerator <= 0) wishes.rate = {25, 1};
  return wishes;
}

Ratio pixel_aspect_in(GstCaps* allowed) {
  const Ref<GstStructure> first(gst_structure_copy(gst_caps_get_structure(allowed, 0)));
  Ratio aspect;
  if (!gst_structure_has_field(first.get(), "pixel-aspect-ratio")) return aspect;
  gst_structure_fixate_field_nearest_fraction(first.get(), "pixel-aspect-ratio", 1, 1);
  gst_structure_get_fraction(first.get(), "pixel-aspect-ratio", &aspect.numerator, &aspect.denominator);
  return aspect.numerator > 0 ? aspect : Ratio{};
}

/// The caps that the output is chosen for, as a filter's is for its input. A clear background needs alpha.
Ref<GstCaps> model_for(GstCaps* leading, bool needs_alpha) {
  Ref<GstCaps> model(leading != nullptr
                         ? gst_caps_copy(leading)
                         : gst_caps_from_string("video/x-raw,format=NV12,width=1280,height=720"));
  GstStructure* structure = gst_caps_get_structure(model.get(), 0);
  const Format& format = format_named(gst_structure_get_string(structure, "format"));
  if (needs_alpha && !format.has('A')) {
    const char* with_alpha = format.is_deep() ? "ARGB64" : format.is_yuv() ? "AYUV" : "RGBA";
    gst_structure_set(structure, "format", G_TYPE_STRING, with_alpha, nullptr);
    if (format.is_gray()) gst_structure_remove_field(structure, "colorimetry");
  }
  return model;
}

}  // namespace

Ref<GstCaps> choose_mixed_caps(const Scene& scene, const MixerSettings& settings, GstCaps* kept,
                               GstCaps* downstream, CapsRules rules) {
  const Ref<GstCaps> progressive(gst_caps_from_string("video/x-raw,interlace-mode=progressive"));
  const Ref<GstCaps> possible = possible_outputs(progressive.get(), rules, downstream);
  Ref<GstCaps> allowed(
      gst_caps_make_writable(gst_caps_intersect_full(downstream, possible.get(), GST_CAPS_INTERSECT_FIRST)));
  if (gst_caps_is_empty(allowed.get())) return allowed;

  const Wishes wishes = wishes_of(scene, pixel_aspect_in(allowed.get()));
  for (guint i = 0; i < gst_caps_get_size(allowed.get()); ++i) {
    gst_structure_fixate_field_nearest_fraction(gst_caps_get_structure(allowed.get(), i), "framerate",
                                                wishes.rate.numerator, wishes.rate.denominator);
  }
  const Ref<GstCaps> model =
      model_for(kept != nullptr ? kept : wishes.largest, settings.background == Background::Transparent);
  const VideoFormat source = VideoFormat::of(model.get());
  const bool is_grid = settings.layout == Layout::Grid;
  rules.motion.adds_color = wishes.has_color;
  rules.motion.sizing = is_grid ? Motion::Sizing::FromDownstream : Motion::Sizing::FromSettings;
  rules.motion.size = [&](const Geometry& own) {
    return is_grid ? kGridSize : wishes.largest != nullptr ? wishes.size : own;
  };
  return choose_output_caps(model.get(), source, allowed.get(), downstream, rules).caps;
}

}  // namespace gpufilters
