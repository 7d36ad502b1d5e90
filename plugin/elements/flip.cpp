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
  ~FlipElement() override { follow(Direction::Identity); }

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

  static Motion motion_of(const Settings& settings) { return Motion::of(settings.direction); }

  static void copy_motion(const Settings& from, Settings& to) {
    to.method = from.method;
    to.direction = from.direction;
  }

 private:
  static void set_method(std::any& settings, const GValue* value) {
    const auto method = static_cast<GstVideoOrientationMethod>(g_value_get_enum(value));
    if (method == GST_VIDEO_ORIENTATION_CUSTOM) {
      throw IgnoredValue("The direction custom is ignored. Use gpurotate for other angles.");
    }
    typed(settings).choose(method);
  }

  void follow(Direction tagged) {
    host.request([tagged](std::any& requested) {
      Settings& settings = typed(requested);
      if (std::exchange(settings.tagged, tagged) != tagged) settings.choose(settings.method);
    });
  }

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (tags_.note(event.get())) follow(tags_.direction());
    if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG) return event;
    const Settings active = typed(*host.adopt_settings());
    return tags_.forward(std::move(event), active.method == GST_VIDEO_ORIENTATION_AUTO &&
                                               active.direction == tags_.direction());
  }

  void finish(const std::any& settings, Ref<GstBuffer>& /*output*/, const Moment& /*kernels*/) override {
    tags_.correct(host.source_pad(), typed(settings).applies_tag());
  }

  OrientationTags tags_;
};

}  // namespace

GType register_flip() {
  const GType type =
      register_element<FlipElement>({"GstGpuFlip", "GPU flip", "Filter/Effect/Video",
                                     "Mirrors video or turns it by right angles, on CUDA or OpenCL"});
  const GInterfaceInfo no_methods{};
  g_type_add_interface_static(type, GST_TYPE_VIDEO_DIRECTION, &no_methods);
  return type;
}

}  // namespace gpufilters
