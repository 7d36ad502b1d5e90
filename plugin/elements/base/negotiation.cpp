// Stream's part in negotiation: caps, pools, and settings that need other caps or more memory.
#include "elements/base/fixation.hpp"
#include "elements/base/sizing.hpp"
#include "elements/base/stream.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {
namespace {

std::string too_large(const Geometry& output) {
  return "The output would be " + size_text(output.width, output.height) + ", above the limit of " +
         std::to_string(kMaxFrameSide) + " each way.";
}

/// All of a motion that shows in the output caps.
auto outline(const Motion& motion, const VideoFormat& input) {
  const bool interlaced = GST_VIDEO_INFO_IS_INTERLACED(&input.video);
  return std::tuple(motion.size(input.frame.geometry()),
                    motion.is_sized_downstream() ? motion.sizing : Motion::Sizing::Kept,
                    motion.reflections.transpose, interlaced && motion.mixes_fields(),
                    interlaced && motion.swaps_fields(input.frame.height));
}

}  // namespace

Snapshot Stream::settings_for_caps() const {
  const Active now = active();
  return now.has_caps ? now.settings : setup_.settings.requested();
}

CapsRules Stream::caps_rules(const Snapshot& settings) const {
  return {.motion = motion_of(settings),
          .kinds = exchange_.kinds(),
          .formats = setup_.description.formats,
          .is_direct = [this](const MemoryKind& kind) { return exchange_.is_direct(kind); }};
}

Ref<GstCaps> Stream::choose_caps(GstCaps* input, GstCaps* allowed) {
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(source_pad(), nullptr));
  OutputChoice choice = choose_output_caps(input, allowed, downstream.get(), caps_rules(active_.settings));
  chose_source_shape_ = choice.has_source_shape;
  // The base class does not set caps that stay the same.
  const Ref<GstCaps> current(gst_pad_get_current_caps(source_pad()));
  if (current && gst_caps_is_equal(current.get(), choice.caps.get())) take_shape();
  return std::move(choice.caps);
}

void Stream::take_shape() {
  if (exchange_.output().frame.has_source_shape != chose_source_shape_) prepared_ = nullptr;
  exchange_.set_source_shape(chose_source_shape_);
  const std::scoped_lock lock(mutex_);
  active_.output.has_source_shape = chose_source_shape_;
}

void Stream::prepare_for_caps(GstCaps* input) {
  adopt_settings(input, OnRefusal::KeepWaiting);
  const FrameInfo frame = VideoFormat::of(input).frame;
  if (frame.format->is_bayer() && std::min(frame.width, frame.height) < 2) {
    throw StreamError("A Bayer frame of " + size_text(frame.width, frame.height) +
                      " lacks a colour. Give it at least 2x2.");
  }
  const Geometry output = motion_of(active_.settings).size(frame.geometry());
  if (!within_size_limit(output)) {
    throw StreamError(too_large(output) + " Choose another canvas, or scale the video down first.");
  }
  if (motion_of(active_.settings).is_sized_downstream()) {
    const Ref<GstCaps> downstream(gst_pad_peer_query_caps(source_pad(), nullptr));
    if (const auto demanded = oversize_demanded_by(downstream.get()))
      throw StreamError(too_large(*demanded) + " Ask for a smaller size.");
  }
  const std::scoped_lock lock(mutex_);
  active_.has_caps = true;
}

void Stream::set_caps(GstCaps* input, GstCaps* output) {
  GST_DEBUG_OBJECT(setup_.transform, "from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, input, output);
  const FrameInfo from = VideoFormat::of(input).frame;
  const FrameInfo to = VideoFormat::of(output).frame;
  // With no peer, GstBaseTransform takes the input's caps for the output, whatever the element does.
  const Motion motion = motion_of(active_.settings);
  if (const Geometry needed = motion.size(from.geometry());
      !motion.is_sized_downstream() && (needed.width != to.width || needed.height != to.height)) {
    throw StreamError(
        "The source pad is not linked, so the output's size cannot be negotiated. Link it first.");
  }
  drain();
  // Memory is taken with the first frame. If the caps failed for want of it, upstream would fall back on
  // GLib's allocator, which aborts.
  prepared_ = nullptr;
  exchange_.set_caps(input, output);
  // Alternatives may tie a format to a size, and then a setting that changes the size begins to convert.
  if (gst_caps_get_size(Ref<GstCaps>(gst_pad_peer_query_caps(source_pad(), nullptr)).get()) > 1)
    worker_->expect_conversion(*from.format);
  {
    const std::scoped_lock lock(mutex_);
    active_.input = from.geometry();
    active_.output = to.geometry();
  }
  take_shape();
}

void Stream::prepare(const Snapshot& settings, const FrameInfo& input, const FrameInfo& output) {
  prepared_ = nullptr;
  worker_->prepare(*settings, input, output);
  prepared_ = settings;
}

void Stream::decide_allocation(GstQuery* query) {
  exchange_.decide_allocation(query);
  GST_DEBUG_OBJECT(setup_.transform, "frames %s on the device",
                   exchange_.consumer().is_ours ? "stay" : "do not stay");
}

void Stream::propose_allocation(GstQuery* query) {
  const Treatment treatment = worker_->plan_frame(*active_.settings, arrival(nullptr)).treatment;
  passes_buffers_on_ = exchange_.passes_buffers_on(treatment);
  exchange_.propose_allocation(query, treatment);
}

std::variant<FrameInfo, std::string> Stream::output_for(const Snapshot& settings, GstCaps* input) const {
  const CapsRules rules = caps_rules(settings);
  const Geometry size = rules.motion.size(VideoFormat::of(input).frame.geometry());
  if (!within_size_limit(size)) return too_large(size);

  // Only a query with a filter carries the size through the elements that change it in turn.
  const Ref<GstCaps> possible = transform_caps(input, GST_PAD_SINK, rules);
  const Ref<GstCaps> answer(gst_pad_peer_query_caps(source_pad(), possible.get()));
  const Ref<GstCaps> allowed(gst_caps_intersect_full(answer.get(), possible.get(), GST_CAPS_INTERSECT_FIRST));
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(source_pad(), nullptr));
  const Ref<GstCaps> chosen = choose_output_caps(input, allowed.get(), downstream.get(), rules).caps;
  if (gst_caps_is_fixed(chosen.get()) && gst_pad_peer_query_accept_caps(source_pad(), chosen.get()))
    return VideoFormat::of(chosen.get()).frame;
  return "Downstream does not accept the " + size_text(size.width, size.height) +
         " frames that the new setting gives.";
}

Snapshot Stream::adopt_settings() {
  adopt_settings(Ref<GstCaps>(gst_pad_get_current_caps(setup_.transform->sinkpad)).get(),
                 OnRefusal::KeepWaiting);
  return active_.settings;
}

Stream::Verdict Stream::judge(const Snapshot& requested, GstCaps* input) {
  const VideoFormat format = VideoFormat::of(input);
  FrameInfo output = exchange_.output().frame;
  Verdict verdict{requested};
  if (outline(motion_of(requested), format) != outline(motion_of(active_.settings), format)) {
    if (const auto found = output_for(requested, input);
        const auto* reason = std::get_if<std::string>(&found)) {
      auto unmoved = std::make_shared<std::any>(*requested);
      setup_.description.copy_motion(*active_.settings, *unmoved);
      verdict = {.granted = std::move(unmoved), .objection = *reason};
    } else {
      output = std::get<FrameInfo>(found);
      verdict.renegotiates = true;
    }
  }
  try {
    // Another input comes with new caps, which take their own memory.
    if (format.frame == exchange_.input().frame) prepare(verdict.granted, format.frame, output);
  } catch (const DeviceError& error) {
    return {.granted = active_.settings,
            .objection = std::string("The new setting needs memory that cannot be had. ") + error.what()};
  }
  return verdict;
}

void Stream::adopt_settings(GstCaps* input, OnRefusal on_refusal) {
  const Snapshot requested = setup_.settings.requested();
  if (requested == active_.settings) return;
  const Verdict verdict = active_.has_caps && input != nullptr ? judge(requested, input) : Verdict{requested};
  if (!verdict.objection.empty() && on_refusal == OnRefusal::KeepWaiting) return;
  {
    const std::scoped_lock lock(mutex_);
    active_.settings = verdict.granted;
  }
  if (!verdict.objection.empty()) return refuse(requested, verdict.objection);
  if (!verdict.renegotiates) return;
  warned_of_refusal_ = false;
  gst_base_transform_reconfigure_src(setup_.transform);
}

void Stream::refuse(const Snapshot& refused, const std::string& reason) {
  reporter().notify(setup_.settings.take_back(refused, active_.settings));
  // A controller asks again with every frame.
  const bool repeats = std::exchange(warned_of_refusal_, true) &&
                       gst_object_has_active_control_bindings(GST_OBJECT(setup_.transform));
  if (repeats) return;
  reporter().warn(reason + " The old setting stays.");
  reporter().settle();
}

}  // namespace gpufilters
