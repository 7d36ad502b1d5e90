#include "elements/base/sizing.hpp"

#include <algorithm>
#include <cmath>

#include "elements/base/caps.hpp"

namespace gpufilters {
namespace {

constexpr const char* kAspect = "pixel-aspect-ratio";

/// The lengths that one side may have.
class Side {
 public:
  Side(const GstStructure* structure, const char* field) {
    if (const GValue* value = gst_structure_get_value(structure, field)) add(value);
    if (runs_.empty()) runs_.push_back({1, kMaxFrameSide, 1});
  }

  /// Of two as near, the greater.
  [[nodiscard]] int nearest(double wanted) const {
    std::vector<int> candidates;
    for (const auto& [least, most, step] : runs_)
      candidates.push_back(least + static_cast<int>(std::floor(
                                       (std::clamp<double>(wanted, least, most) - least) / step + 0.5)) *
                                       step);
    return std::ranges::min(candidates, {},
                            [wanted](int length) { return std::pair(std::abs(length - wanted), -length); });
  }
  [[nodiscard]] int least() const { return nearest(0); }
  [[nodiscard]] int most() const { return nearest(G_MAXINT); }
  [[nodiscard]] bool is_fixed() const { return least() == most(); }

  /// Whether `nearest` only rounds, where otherwise a limit stands in the way.
  [[nodiscard]] bool reaches(double wanted) const {
    const int step = std::ranges::max(runs_, {}, &Run::step).step;
    return wanted > least() - step && wanted < 1.0 * most() + step;
  }

 private:
  struct Run {
    int least;
    int most;
    int step;
  };

  void add(const GValue* value) {  // NOLINT(misc-no-recursion)
    if (G_VALUE_HOLDS_INT(value)) {
      runs_.push_back({g_value_get_int(value), g_value_get_int(value), 1});
    } else if (GST_VALUE_HOLDS_INT_RANGE(value)) {
      runs_.push_back({gst_value_get_int_range_min(value), gst_value_get_int_range_max(value),
                       gst_value_get_int_range_step(value)});
    } else if (GST_VALUE_HOLDS_LIST(value)) {
      for (guint i = 0; i < gst_value_list_get_size(value); ++i) add(gst_value_list_get_value(value, i));
    }
  }

  std::vector<Run> runs_;
};

/// Square pixels go without saying, unless the structure names them.
Ratio fixate_aspect(GstStructure* structure, Ratio wanted) {
  if (gst_structure_has_field(structure, kAspect)) {
    gst_structure_fixate_field_nearest_fraction(structure, kAspect, wanted.numerator, wanted.denominator);
    Ratio taken;
    gst_structure_get_fraction(structure, kAspect, &taken.numerator, &taken.denominator);
    return taken.numerator > 0 ? taken : Ratio{};
  }
  if (wanted.numerator != wanted.denominator)
    gst_structure_set(structure, kAspect, GST_TYPE_FRACTION, wanted.numerator, wanted.denominator, nullptr);
  return wanted;
}

/// The pixels with which a frame of this size has the picture's shape.
Ratio aspect_that_keeps(const Geometry& picture, const Geometry& frame) {
  Ratio aspect = picture.pixel_aspect;
  gst_util_fraction_multiply(aspect.numerator, aspect.denominator, picture.width * frame.height,
                             picture.height * frame.width, &aspect.numerator, &aspect.denominator);
  return aspect;
}

ChosenSize fit_among(const Side& across, const Side& down, const Geometry& picture, Ratio aspect) {
  const Point shape{picture.width * picture.pixel_aspect.value() / aspect.value(), 1.0 * picture.height};
  const double factor = across.is_fixed() ? across.least() / shape.x
                        : down.is_fixed()
                            ? down.least() / shape.y
                            : std::min({std::max({1.0, across.least() / shape.x, down.least() / shape.y}),
                                        across.most() / shape.x, down.most() / shape.y});
  const Point ideal{shape.x * factor, shape.y * factor};
  return {{across.nearest(ideal.x), down.nearest(ideal.y), aspect},
          !(across.is_fixed() && down.is_fixed()) && across.reaches(ideal.x) && down.reaches(ideal.y)};
}

}  // namespace

ChosenSize fixate_size(GstStructure* structure, const Geometry& wanted, Motion::Sizing sizing) {
  const Side across(structure, "width");
  const Side down(structure, "height");
  ChosenSize size{{across.nearest(wanted.width), down.nearest(wanted.height), wanted.pixel_aspect}};
  Geometry& frame = size.frame;
  if (sizing >= Motion::Sizing::FromDownstream) {
    const Ref<GstStructure> trial(gst_structure_copy(structure));
    size = fit_among(across, down, wanted, fixate_aspect(trial.get(), wanted.pixel_aspect));
  }
  if (sizing == Motion::Sizing::AnyShapeFromDownstream && !size.has_source_shape)
    frame.pixel_aspect = aspect_that_keeps(wanted, frame);
  frame.pixel_aspect = fixate_aspect(structure, frame.pixel_aspect);
  gst_structure_set(structure, "width", G_TYPE_INT, frame.width, "height", G_TYPE_INT, frame.height, nullptr);
  return size;
}

std::vector<double> size_costs(const GstCaps* allowed, const GstCaps* downstream, const Geometry& wanted,
                               Motion::Sizing sizing) {
  std::vector<double> costs(gst_caps_get_size(allowed));
  if (sizing < Motion::Sizing::FromDownstream || costs.size() == 1) return costs;
  const auto size_in = [&](const GstStructure* structure) {
    return fixate_size(Ref<GstStructure>(gst_structure_copy(structure)).get(), wanted, sizing).frame;
  };
  const Ref<GstCaps> in_order(gst_caps_intersect_full(
      const_cast<GstCaps*>(downstream), const_cast<GstCaps*>(allowed), GST_CAPS_INTERSECT_FIRST));
  const GstStructure* first =
      gst_caps_is_empty(in_order.get()) ? nullptr : gst_caps_get_structure(in_order.get(), 0);
  const bool is_asked =
      first != nullptr && (Side(first, "width").is_fixed() || Side(first, "height").is_fixed());
  const Geometry best = is_asked ? size_in(first) : wanted;
  for (guint i = 0; i < costs.size(); ++i) {
    const Geometry size = size_in(gst_caps_get_structure(allowed, i));
    costs[i] = std::abs(std::log(1.0 * size.width / best.width)) +
               std::abs(std::log(1.0 * size.height / best.height));
  }
  return costs;
}

std::optional<Geometry> oversize_demanded_by(const GstCaps* caps) {
  std::optional<Geometry> demanded;
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstStructure* structure = gst_caps_get_structure(caps, i);
    demanded = {Side(structure, "width").least(), Side(structure, "height").least()};
    if (within_size_limit(*demanded)) return std::nullopt;
  }
  return demanded;
}

}  // namespace gpufilters
