#include "elements/compositor/mixer.hpp"

#include "elements/base/analytics.hpp"
#include "elements/base/metas.hpp"
#include "elements/base/regions.hpp"
#include "elements/compositor/output_caps.hpp"

namespace gpufilters {
namespace {

/// The base class has one buffer in a pad's queue and one picked, and the input may hold the one before.
constexpr guint kBuffersHeld = 3;

/// Other metas describe a whole frame, and a mix has no place for those of several.
void carry_regions(GstBuffer* frame, const VideoFormat& output, const ScenePad& from,
                   const Rectangle& place) {
  if (regions_of(from.buffer.get(), from.format(), "").empty()) return;
  const Ref<GstBuffer> moved(gst_buffer_new());
  carry_metadata(moved.get(), from.buffer.get(),
                 {.scales = true,
                  .map = [&](const Geometry& picture, const Geometry&) { return map_of(place, picture); }},
                 from.format(), output);
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta(moved.get(), &position)) {
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) copy_meta(frame, meta, moved.get());
    for (const Region& region : detected_objects(meta)) add_region(frame, region);
  }
}

}  // namespace

void Mixer::close() {
  Host::close();
  compositor_.reset();
}

/// An encoder or a muxer may refuse another format, so the first one stays while pads come and go.
Ref<GstCaps> Mixer::choose_caps(GstCaps* downstream) {
  const MixerSettings now = requested();
  return choose_mixed_caps(Scene(element(), gateway(), now), now, has_shown_picture_ ? caps_.get() : nullptr,
                           downstream,
                           {.motion = {},
                            .kinds = gateway().kinds(),
                            .intake = Intake::Raw,
                            .is_direct = [this](const MemoryKind& kind) { return output_.is_direct(kind); },
                            .audience = audience_after(source_)});
}

void Mixer::set_caps(GstCaps* caps) {
  if (caps_ && gst_caps_is_equal(caps_.get(), caps)) return;
  flight().drain();
  output_.set_format(VideoFormat::of(caps));
  caps_ = share(caps);
  expected_.clear();
}

void Mixer::propose_allocation(GstPad* sink, GstQuery* query) {
  const bool may_crop = crop_listener_before(sink) != CropListener::Bystander;
  MixerPad::of(sink).input(gateway())->port().propose_allocation(
      query,
      {.is_ours = true, .reads_video_meta = true, .reads_crop_meta = may_crop, .buffers_held = kBuffersHeld});
}

/// For hidden pads too, since no change of a setting may wait for a compiler.
void Mixer::prepare(const Scene& scene) {
  for (const ScenePad& each : scene.pads()) {
    if (each.input->caps() == nullptr) continue;
    const FrameInfo& plain = each.input->prepare();
    const std::pair kind(plain.format, plain.color.light);
    if (std::ranges::count(expected_, kind) > 0) continue;
    compositor_->expect(plain, output_.format().frame);
    expected_.push_back(kind);
  }
  if (std::exchange(doubt_, scene.doubt()) == scene.doubt() || doubt_.empty()) return;
  reporter().warn(doubt_);
  reporter().settle();
}

void Mixer::compose(GstBuffer* frame) {
  refuse_after_fork();
  reporter().throttle();
  const MixerSettings now = requested();
  const Scene scene(element(), gateway(), now);
  const Geometry size = output_.format().frame.geometry();
  prepare(scene);
  flight().wait_for_room();

  Transaction transaction(engine());
  std::vector<MixerInput*> inputs;
  const auto read = [&](const ScenePad& pad) {
    return inputs.emplace_back(pad.input.get())->read(pad.buffer.get(), transaction);
  };
  std::vector<Layer> layers;
  for (const ScenePad* each : scene.visible_in(size)) {
    Layer& layer = layers.emplace_back(Layer{read(*each), scene.placing_of(*each, size)});
    for (const ScenePad* mask : each->masks) layer.masks.push_back(read(*mask));
    each->own().note_place(layer.placing.place, layer.picture.info.geometry());
    carry_regions(frame, output_.format(), *each, layer.placing.place);
  }
  const Frame target = transaction.add(output_.write(frame), !output_.consumer().is_ours).frame;
  compositor_->stage(layers, target.info, now.background);

  transaction.begin();
  for (MixerInput* input : inputs) input->make_plain();
  compositor_->run(target);
  transaction.commit(flight(), nullptr);

  for (const ScenePad& each : scene.pads()) {
    if (std::ranges::count(inputs, each.input.get()) > 0) continue;
    each.input->forget();
    each.own().note_place({}, {});
  }
  has_shown_picture_ |= !layers.empty();
  count_frame();
}

}  // namespace gpufilters
