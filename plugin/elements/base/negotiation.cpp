// Element's part in negotiation: caps, pools, and settings that change them.
#include "elements/base/caps.hpp"
#include "elements/base/element.hpp"
#include "elements/base/fixation.hpp"
#include "elements/base/metas.hpp"

#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {
namespace {

std::string size_text(const Geometry& frame) {
  return std::to_string(frame.width) + "x" + std::to_string(frame.height);
}

std::string too_large(const Geometry& output) {
  return "The output would be " + size_text(output) + ", above the limit of " +
         std::to_string(kMaxFrameSide) + " each way.";
}

/// All of a motion that shows in the output caps.
auto outline(const Motion& motion, const VideoFormat& input) {
  const bool interlaced = GST_VIDEO_INFO_IS_INTERLACED(&input.video);
  return std::tuple(motion.place(input.frame.geometry()).output, motion.reflections.transpose,
                    interlaced && motion.mixes_fields(),
                    interlaced && motion.swaps_fields(input.frame.height));
}

}  // namespace

bool Element::may_use_cuda() const {
  const std::scoped_lock lock(mutex_);
  return shared_.engine ? shared_.cuda != nullptr : shared_.request.backend != Backend::OpenCl;
}

Ref<GstCaps> Element::other_caps(GstPadDirection direction, GstCaps* caps) const {
  const auto active =
      shared([](const Shared& state) { return state.input ? std::optional(state.motion) : std::nullopt; });
  return transform_caps(caps, direction, active ? *active : requested_motion(), may_use_cuda());
}

bool Element::answer_context_query(GstQuery* query) const {
  const std::shared_ptr<const CudaBridge> cuda = shared(&Shared::cuda);
  return cuda && cuda->answer(query);
}

GstEvent* Element::map_navigation(GstEvent* event) const {
  const auto [input, motion] =
      shared([](const Shared& state) { return std::pair(state.input, state.motion); });
  return input && motion.moves() ? move_pointer(event, motion.place(*input).target_to_source) : event;
}

Ref<GstCaps> Element::choose_caps(GstCaps* input, GstCaps* allowed) const {
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(transform_->srcpad, nullptr));
  return choose_output_caps(input, allowed, downstream.get(), shared_.motion);
}

void Element::prepare_for_caps(GstCaps* input) {
  adopt_settings(input, OnRefusal::KeepWaiting);
  const Geometry frame = VideoFormat::of(input).frame.geometry();
  if (const Geometry output = shared_.motion.place(frame).output; !within_size_limit(output)) {
    throw StreamError(too_large(output) + " Choose another canvas, or scale the video down first.");
  }
  const std::scoped_lock lock(mutex_);
  shared_.input = frame;
}

void Element::set_caps(GstCaps* input, GstCaps* output) {
  GST_DEBUG_OBJECT(gst(), "from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, input, output);
  drain();
  FrameExchange& exchange = run_->exchange;
  exchange.set_caps(input, output);
  // With no peer, GstBaseTransform takes the input's caps for the output, whatever the element does.
  const Geometry needed = shared_.motion.place(exchange.input().frame.geometry()).output;
  if (needed.width != exchange.output().frame.width || needed.height != exchange.output().frame.height) {
    throw StreamError(
        "The source pad is not linked, so the output's size cannot be negotiated. Link it first.");
  }
  const std::scoped_lock lock(filter_mutex);
  configure_filter(exchange.input().frame, exchange.output().frame);
}

void Element::decide_allocation(GstQuery* query) {
  run_->exchange.decide_allocation(query);
  GST_DEBUG_OBJECT(gst(), "frames %s on the device",
                   run_->exchange.consumer().is_ours ? "stay" : "do not stay");
}

bool Element::passes_buffers_on() const {
  return treatment() <= Treatment::Inspected && run_->exchange.keeps_format();
}

void Element::propose_allocation(GstQuery* query) {
  run_->passes_buffers_on = passes_buffers_on();
  run_->exchange.propose_allocation(query, run_->passes_buffers_on);
}

std::string Element::objection_to(const Motion& motion, GstCaps* input) const {
  const Geometry output = motion.place(VideoFormat::of(input).frame.geometry()).output;
  if (!within_size_limit(output)) return too_large(output);

  const Ref<GstCaps> possible = transform_caps(input, GST_PAD_SINK, motion, may_use_cuda());
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(transform_->srcpad, nullptr));
  const Ref<GstCaps> allowed(
      gst_caps_intersect_full(downstream.get(), possible.get(), GST_CAPS_INTERSECT_FIRST));
  const Ref<GstCaps> chosen = choose_output_caps(input, allowed.get(), downstream.get(), motion);
  if (gst_caps_is_fixed(chosen.get()) && gst_pad_peer_query_accept_caps(transform_->srcpad, chosen.get()))
    return {};
  return "Downstream does not accept the " + size_text(output) + " frames that the new setting gives.";
}

void Element::adopt_settings(GstCaps* input, OnRefusal on_refusal) {
  const std::optional<Motion> staged = stage_settings();
  if (!staged) return;
  if (shared_.input && input != nullptr) {
    const VideoFormat format = VideoFormat::of(input);
    if (outline(*staged, format) != outline(shared_.motion, format)) {
      if (const std::string objection = objection_to(*staged, input); !objection.empty()) {
        if (on_refusal == OnRefusal::KeepWaiting) return;
        activate_without_motion();
        // A controller asks again with every frame.
        const bool repeats = std::exchange(run_->warned_of_refusal, true) &&
                             gst_object_has_active_control_bindings(GST_OBJECT(gst()));
        if (!repeats) post_warning(gst(), objection + " The old setting stays.");
        return;
      }
      run_->warned_of_refusal = false;
      gst_base_transform_reconfigure_src(transform_);
    }
  }
  activate_staged_settings();
  const std::scoped_lock lock(mutex_);
  shared_.motion = *staged;
}

}  // namespace gpufilters
