// gst-launch-1.0 v4l2src ! gpumotion ! clockoverlay ! gpudraw ! autovideosink
#include "elements/base/filter_element.hpp"
#include "elements/draw/annotator.hpp"

namespace gpufilters {
namespace {

class DrawElement final : public FilterElement<Draw, DrawSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {
        setting({"color", "Colour",
                 "Of the boxes, as 0xAARRGGBB. 0 gives each label or tracking id a colour of its own"},
                &Settings::color),
        setting({"thickness", "Thickness", "Pixels inward from a box's edge. 0 follows the frame's height"},
                &Settings::thickness, 0, 64),
        setting({"labels", "Labels", "Write each region's label and confidence"}, &Settings::labels),
        setting(
            {"font-desc", "Font", "A Pango font description. With no size, that follows the frame's height"},
            &Settings::font),
        setting({"region-label", "Region label", "If set, only the metas of this type or label are drawn"},
                &Settings::region_label),
    };
  }

  static Motion motion_of(const Settings& /*settings*/) { return {.adds_color = true}; }

 private:
  bool catch_up(const std::any& settings, const Arrival& frame) override {
    drawing_ = annotator_.drawing_of(frame.buffer, frame.input, typed(settings));
    return true;
  }

  [[nodiscard]] Plan plan(const Settings& settings, const Arrival& /*frame*/) const override {
    return {
        .is_skipped = drawing_.is_empty(),
        .doubt = settings.labels && !annotator_.can_write()
                     ? "This build has no Pango, so boxes get no labels. Build with it, or set labels=false."
                     : ""};
  }

  void stage(const Settings& /*settings*/, const Steps::Inner& frames, const Plan& /*plan*/) override {
    filter.stage(workspace, frames.output, drawing_);
  }

  /// The overlays are in the picture now, and a sink would draw them again.
  void finish(const std::any& /*settings*/, Ref<GstBuffer>& output, const Moment& /*kernels*/) override {
    while (gst_buffer_get_video_overlay_composition_meta(output.get()) != nullptr) {
      output.reset(gst_buffer_make_writable(output.release()));
      GstMeta* meta = gst_buffer_get_meta(output.get(), GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE);
      if (GST_META_FLAG_IS_SET(meta, GST_META_FLAG_LOCKED)) return;
      gst_buffer_remove_meta(output.get(), meta);
    }
  }

  Annotator annotator_;
  Drawing drawing_;  ///< For the frame that is going through.
};

}  // namespace

GType register_draw() {
  return register_element<DrawElement>(
      {"GstGpuDraw", "GPU drawing", "Filter/Editor/Video",
       "Draws regions' boxes and labels, and blends overlays, on CUDA or OpenCL"},
      Intake::RawWithOverlays);
}

}  // namespace gpufilters
