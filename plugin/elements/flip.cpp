// gst-launch-1.0 v4l2src ! gpuflip ! autovideosink
#include "filters/flip.hpp"

#include "elements/base/filter_element.hpp"
#include "elements/orientation_tags.hpp"

namespace gpufilters {
namespace {

/// videoflip's names and numbers.
GType method_type() {
  return enum_type<GstVideoOrientationMethod>(
      "GstGpuFlipMethod",
      {{GST_VIDEO_ORIENTATION_IDENTITY, "none", "Leave the frame as it is"},
       {GST_VIDEO_ORIENTATION_90R, "clockwise", "A quarter turn clockwise"},
       {GST_VIDEO_ORIENTATION_180, "rotate-180", "A half turn"},
       {GST_VIDEO_ORIENTATION_90L, "counterclockwise", "A quarter turn counter-clockwise"},
       {GST_VIDEO_ORIENTATION_HORIZ, "horizontal-flip", "Exchange left and right"},
       {GST_VIDEO_ORIENTATION_VERT, "vertical-flip", "Exchange top and bottom"},
       {GST_VIDEO_ORIENTATION_UL_LR, "upper-left-diagonal", "Mirror in the diagonal from the upper left"},
       {GST_VIDEO_ORIENTATION_UR_LL, "upper-right-diagonal", "Mirror in the diagonal from the upper right"},
       {GST_VIDEO_ORIENTATION_AUTO, "automatic", "Follow the image-orientation tag"}});
}

struct OrientedSettings : FlipSettings {
  void choose(GstVideoOrientationMethod chosen) {
    method = chosen;
    direction = method == GST_VIDEO_ORIENTATION_AUTO ? tagged : static_cast<Direction>(method);
  }
  [[nodiscard]] bool applies_tag() const {
    return method == GST_VIDEO_ORIENTATION_AUTO && direction == tagged;
  }

  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_HORIZ;
  Direction tagged = Direction::Identity;
};

class FlipElement final : public FilterElement<Flip, OrientedSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    Properties both = {
        setting({"video-direction", "Video direction",
                 "How the frame is turned or mirrored: 90r is clockwise, auto follows the image-orientation "
                 "tag, and custom is ignored"},
                &Settings::method, GST_TYPE_VIDEO_ORIENTATION_METHOD),
        setting({"method", "Method", "The same as video-direction, under videoflip's older names"},
                &Settings::method, method_type())};
    for (Property& property : both) property.set = set_method;
    return both;
  }

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (tags_.note(event.get())) follow_tags();
    if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG) return Element::on_event(std::move(event));
    adopt_settings(Ref<GstCaps>(gst_pad_get_current_caps(transform()->sinkpad)).get(),
                   OnRefusal::KeepWaiting);
    return tags_.forward(std::move(event), active().method == GST_VIDEO_ORIENTATION_AUTO &&
                                               active().direction == tags_.direction());
  }

  void before_frame(GstBuffer* buffer) override {
    Element::before_frame(buffer);
    tags_.correct(transform()->srcpad, active().applies_tag());
  }

 private:
  static void set_method(Element& element, const GValue* value) {
    const auto method = static_cast<GstVideoOrientationMethod>(g_value_get_enum(value));
    if (method == GST_VIDEO_ORIENTATION_CUSTOM) {
      return post_warning(element.gst(), "The direction custom is ignored. Use gpurotate for other angles.");
    }
    static_cast<FlipElement&>(element).request([method](Settings& settings) { settings.choose(method); });
  }

  void follow_tags() {
    if (requested().tagged == tags_.direction()) return;
    request([this](Settings& settings) {
      settings.tagged = tags_.direction();
      settings.choose(settings.method);
    });
  }

  void destroy_filter() override {
    tags_ = {};
    follow_tags();
    filter.reset();
  }

  [[nodiscard]] Motion motion_of(const Settings& settings) const override {
    return Motion::of(settings.direction);
  }

  void copy_motion(const Settings& from, Settings& to) const override {
    to.method = from.method;
    to.direction = from.direction;
  }

  [[nodiscard]] Treatment treatment() const override {
    if (active().direction == Direction::Identity) return Treatment::Untouched;
    return Reflections::of(active().direction).transpose ? Treatment::Redrawn : Treatment::InPlace;
  }

  OrientationTags tags_;
};

constexpr ElementDescription kDescription{"GstGpuFlip",
                                          "GPU flip",
                                          "Filter/Effect/Video",
                                          "Mirrors video or turns it by right angles, on CUDA or OpenCL",
                                          FlipElement::properties,
                                          create<FlipElement>};

}  // namespace

GType register_flip() {
  const GType type = register_element_type(kDescription);
  const GInterfaceInfo no_methods{};
  g_type_add_interface_static(type, GST_TYPE_VIDEO_DIRECTION, &no_methods);
  return type;
}

}  // namespace gpufilters
