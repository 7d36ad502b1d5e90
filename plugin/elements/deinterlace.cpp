// gst-launch-1.0 videotestsrc pattern=ball ! video/x-raw,interlace-mode=interleaved ! gpudeinterlace !
// autovideosink
#include "elements/base/filter_element.hpp"
#include "elements/field_sequence.hpp"

namespace gpufilters {
namespace {

GType fields_type() {
  return enum_type<WantedFields>(
      "GstGpuDeinterlaceFields",
      {{WantedFields::All, "all", "A frame for each field, at twice the rate"},
       {WantedFields::First, "first", "A frame for each frame, from its earlier field"}});
}

GType mode_type() {
  using enum DeinterlaceMode;
  return enum_type<DeinterlaceMode>("GstGpuDeinterlaceMode",
                                    {{Auto, "auto", "Frames that the caps and flags call interlaced"},
                                     {Interlaced, "interlaced", "Every frame"},
                                     {Disabled, "disabled", "No frame"}});
}

GType order_type() {
  return enum_type<FieldOrder>("GstGpuDeinterlaceFieldOrder",
                               {{FieldOrder::Auto, "auto", "As the caps and flags say"},
                                {FieldOrder::TopFirst, "top-field-first", "The even rows are earlier"},
                                {FieldOrder::BottomFirst, "bottom-field-first", "The odd rows are earlier"}});
}

class DeinterlaceElement final : public FilterElement<Deinterlace, SequenceSettings> {
 public:
  using FilterElement::FilterElement;

  static Properties properties() {
    return {setting({"fields", "Fields", "Which fields become frames"}, &Settings::fields, fields_type()),
            setting({"mode", "Mode", "Which frames are deinterlaced"}, &Settings::mode, mode_type()),
            setting({"field-order", "Field order", "Which field of a frame is the earlier"}, &Settings::order,
                    order_type())};
  }

  static Motion motion_of(const Settings& settings) {
    if (settings.mode == DeinterlaceMode::Disabled) return {};
    return {.pictures_per_frame = settings.fields == WantedFields::All ? 2 : 1,
            .overrules_scan = settings.mode == DeinterlaceMode::Interlaced};
  }

  static void copy_motion(const Settings& from, Settings& to) {
    to.mode = from.mode;
    to.fields = from.fields;
  }

 private:
  void schedule(const std::any& settings, const Arrival& frame, Schedule& due) override {
    host.set_latency(FieldSequence::latency(typed(settings), frame.input));
    sequence_.add(typed(settings), frame, due);
  }

  Ref<GstEvent> on_event(Ref<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_FLUSH_STOP) sequence_ = {};
    return event;
  }

  [[nodiscard]] Plan plan(const Settings& /*settings*/, const Arrival& frame) const override {
    return {.is_skipped = !frame.field};
  }

  FieldSequence sequence_;
};

}  // namespace

GType register_deinterlace() {
  return register_element<DeinterlaceElement>(
      {"GstGpuDeinterlace", "GPU deinterlacer", "Filter/Effect/Video/Deinterlace",
       "Makes interlaced video progressive, on CUDA or OpenCL"},
      Intake::RawOrAlternate);
}

}  // namespace gpufilters
