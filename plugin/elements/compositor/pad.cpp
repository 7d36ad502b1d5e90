#include "elements/compositor/pad.hpp"

#include "elements/base/pointer.hpp"

namespace gpufilters {
namespace {

struct PadInstance {
  GstVideoAggregatorPad parent;
  MixerPad* own;
};

void init_pad_class(gpointer klass, gpointer /*data*/) {
  GObjectClass* object = G_OBJECT_CLASS(klass);
  object->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec*) {
    MixerPad::of(self).live_settings.request(
        [&](std::any& settings) { PadSettings::properties()[id - 1].set(settings, value); });
  };
  object->get_property = [](GObject* self, guint id, GValue* value, GParamSpec*) {
    MixerPad::of(self).live_settings.get(PadSettings::properties()[id - 1], value);
  };
  object->finalize = [](GObject* self) {
    delete &MixerPad::of(self);
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_VIDEO_AGGREGATOR_PAD))->finalize(self);
  };
  guint id = 0;
  for (const Property& property : PadSettings::properties())
    g_object_class_install_property(object, ++id, property.spec);
  // The base class skips every late frame, so a late still or camera would never show.
  GST_AGGREGATOR_PAD_CLASS(klass)->skip_buffer = [](GstAggregatorPad* pad, GstAggregator* mixer,
                                                    GstBuffer* buffer) -> gboolean {
    const auto* base = GST_AGGREGATOR_PAD_CLASS(g_type_class_peek(GST_TYPE_VIDEO_AGGREGATOR_PAD));
    return !MixerPad::of(pad).is_newest(buffer) && base->skip_buffer(pad, mixer, buffer);
  };
  // These would map each frame on the host.
  GST_VIDEO_AGGREGATOR_PAD_CLASS(klass)->prepare_frame = nullptr;
  GST_VIDEO_AGGREGATOR_PAD_CLASS(klass)->clean_frame = nullptr;
}

/// None, for a still or a variable rate.
GstClockTime frame_time_of(GstPad* pad) {
  const Ref<GstCaps> caps(gst_pad_get_current_caps(pad));
  int frames = 0, seconds = 1;
  if (caps) gst_structure_get_fraction(gst_caps_get_structure(caps.get(), 0), "framerate", &frames, &seconds);
  return frames > 0 ? gst_util_uint64_scale_int(GST_SECOND, seconds, frames) : GST_CLOCK_TIME_NONE;
}

}  // namespace

MixerPad::MixerPad(GstVideoAggregatorPad* pad) : pad_(pad) {
  const auto note_time = [](GstPad* own, GstPadProbeInfo* info, gpointer) {
    of(own).newest_time_ = GST_BUFFER_PTS(GST_PAD_PROBE_INFO_BUFFER(info));
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(GST_PAD(pad), GST_PAD_PROBE_TYPE_BUFFER, note_time, nullptr, nullptr);
}

GType MixerPad::type() {
  static const GType registered = g_type_register_static_simple(
      GST_TYPE_VIDEO_AGGREGATOR_PAD, "GstGpuCompositorPad", sizeof(GstVideoAggregatorPadClass),
      init_pad_class, sizeof(PadInstance),
      [](GTypeInstance* instance, gpointer) {
        auto* self = reinterpret_cast<PadInstance*>(instance);
        self->own = new MixerPad(&self->parent);
      },
      GTypeFlags{});
  return registered;
}

MixerPad& MixerPad::of(gpointer pad) { return *static_cast<PadInstance*>(pad)->own; }

std::shared_ptr<MixerInput> MixerPad::input(const Gateway& gateway) {
  const std::scoped_lock lock(mutex_);
  if (!state_.input) state_.input = std::make_shared<MixerInput>(gateway);
  return state_.input;
}

void MixerPad::end_run() {
  State ended;  // It may wait for the device as it goes, so the lock goes first.
  const std::scoped_lock lock(mutex_);
  std::swap(state_, ended);
}

GstBuffer* MixerPad::receive(GstBuffer* buffer) {
  const bool lacks_time = !GST_BUFFER_PTS_IS_VALID(buffer);
  const GstClockTime frame_time = lacks_time ? frame_time_of(GST_PAD(pad_)) : GST_CLOCK_TIME_NONE;
  const std::scoped_lock lock(mutex_);
  state_.kept.reset();
  ++state_.received;
  if (lacks_time) {
    constexpr GstClockTime kDefaultFrameTime = GST_SECOND / 25;
    buffer = gst_buffer_make_writable(buffer);
    GST_BUFFER_PTS(buffer) = std::max(state_.next_time, pad_->parent.segment.start);
    if (!GST_BUFFER_DURATION_IS_VALID(buffer))
      GST_BUFFER_DURATION(buffer) = GST_CLOCK_TIME_IS_VALID(frame_time) ? frame_time : kDefaultFrameTime;
  }
  state_.next_time =
      GST_BUFFER_PTS(buffer) + (GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0);
  return buffer;
}

void MixerPad::restart(bool is_flush) {
  const std::scoped_lock lock(mutex_);
  state_.kept.reset();
  if (is_flush) state_.received = state_.next_time = 0;
}

void MixerPad::keep_last_frame() {
  const bool is_mask = !settings().mask_for.empty();
  const bool has_rate = GST_CLOCK_TIME_IS_VALID(frame_time_of(GST_PAD(pad_)));
  const std::scoped_lock lock(mutex_);
  if (is_mask || (!has_rate && state_.received == 1)) state_.kept = current();
}

Ref<GstBuffer> MixerPad::current() const { return share(gst_video_aggregator_pad_get_current_buffer(pad_)); }

Ref<GstBuffer> MixerPad::shown() const {
  Ref<GstBuffer> buffer = current();
  const std::scoped_lock lock(mutex_);
  if (!buffer) buffer = share(state_.kept.get());
  const bool is_gap = buffer && GST_BUFFER_FLAG_IS_SET(buffer.get(), GST_BUFFER_FLAG_GAP) &&
                      gst_buffer_get_size(buffer.get()) == 0;
  return is_gap ? nullptr : std::move(buffer);
}

void MixerPad::note_place(const Rectangle& place, const Geometry& picture) {
  const std::scoped_lock lock(mutex_);
  state_.place = place;
  state_.picture = picture;
}

void MixerPad::offer_pointer(GstEvent* event, Point pointer) const {
  std::unique_lock lock(mutex_);
  const Rectangle place = state_.place;
  const Geometry picture = state_.picture;
  lock.unlock();
  const double x = pointer.x - place.x, y = pointer.y - place.y;
  if (x >= 0 && x < place.width && y >= 0 && y < place.height)
    gst_pad_push_event(GST_PAD(pad_), move_pointer(gst_event_ref(event), map_of(place, picture)));
}

PointMap map_of(const Rectangle& place, const Geometry& picture) {
  return PointMap(Fitting{.corner = {}, .size = {1.0 * picture.width, 1.0 * picture.height}, .picture = place}
                      .target_to_source());
}

}  // namespace gpufilters
