#include "elements/base/negotiator.hpp"

#include "elements/base/sizing.hpp"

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
                    interlaced && motion.swaps_fields(input.frame.height),
                    interlaced || motion.overrules_scan ? motion.pictures_per_frame : 0,
                    motion.adds_color && input.frame.format->is_gray());
}

}  // namespace

Negotiator::Active Negotiator::active() const {
  const std::scoped_lock lock(mutex_);
  return active_;
}

Snapshot Negotiator::settings_for_caps() const {
  const Active now = active();
  return now.has_caps ? now.settings : parts_.host.settings().requested();
}

OutputChoice Negotiator::choose_output(const Snapshot& settings, GstCaps* input, GstCaps* downstream) {
  const CapsRules rules{.motion = motion_of(settings),
                        .kinds = parts_.host.gateway().kinds(),
                        .intake = parts_.description.intake,
                        .is_direct = [this](const MemoryKind& kind) { return parts_.output.is_direct(kind); },
                        .audience = audience_after(parts_.source_pad)};
  const Ref<GstCaps> possible = possible_outputs(input, rules, downstream);
  // Only a query with a filter carries a size of ours through the elements that change it in turn.
  const Ref<GstCaps> answer = rules.motion.is_sized_downstream()
                                  ? share(downstream)
                                  : Ref<GstCaps>(gst_pad_peer_query_caps(parts_.source_pad, possible.get()));
  const Ref<GstCaps> allowed(gst_caps_intersect_full(answer.get(), possible.get(), GST_CAPS_INTERSECT_FIRST));
  return choose_output_caps(input, format_of(input), allowed.get(), downstream, rules);
}

const VideoFormat& Negotiator::format_of(GstCaps* input) {
  if (input != parsed_.first.get()) parsed_ = {share(input), VideoFormat::of(input)};
  return parsed_.second;
}

Snapshot Negotiator::fitted(const Snapshot& settings, bool has_source_shape) const {
  if (!has_source_shape) return settings;
  auto filling = std::make_shared<std::any>(*settings);
  parts_.description.fill_frame(*filling);
  return filling;
}

void Negotiator::activate(const Snapshot& settings) {
  Snapshot for_worker = fitted(settings, has_source_shape_);
  const std::scoped_lock lock(mutex_);
  active_.settings = settings;
  active_.fitted = std::move(for_worker);
}

void Negotiator::expect_caps(GstCaps* input) {
  adopt_settings(input, OnRefusal::KeepWaiting);
  const FrameInfo frame = format_of(input).frame;
  if (frame.format->is_bayer() && std::min(frame.width, frame.height) < 2) {
    throw StreamError("A Bayer frame of " + size_text(frame.width, frame.height) +
                      " lacks a colour. Give it at least 2x2.");
  }
  const Geometry output = motion_of(active_.settings).size(frame.geometry());
  if (!within_size_limit(output)) {
    throw StreamError(too_large(output) + " Choose another canvas, or scale the video down first.");
  }
  const std::scoped_lock lock(mutex_);
  active_.has_caps = true;
}

Ref<GstCaps> Negotiator::choose_caps(GstCaps* input) {
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(parts_.source_pad, nullptr));
  OutputChoice choice = choose_output(active_.settings, input, downstream.get());
  if (gst_caps_is_empty(choice.caps.get()) && motion_of(active_.settings).is_sized_downstream()) {
    if (const auto demanded = oversize_demanded_by(downstream.get()))
      throw StreamError(too_large(*demanded) + " Ask for a smaller size.");
  }
  // Here, since the base class does not set caps that stay the same.
  has_source_shape_ = choice.has_source_shape;
  has_alternatives_ = gst_caps_get_size(downstream.get()) > 1;
  activate(active_.settings);
  return std::move(choice.caps);
}

void Negotiator::set_caps(GstCaps* input, GstCaps* output) {
  GST_DEBUG_OBJECT(parts_.host.element(), "from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, input, output);
  parts_.host.flight().drain();
  // Memory is taken with the first frame. If the caps failed for want of it, upstream would fall back on
  // GLib's allocator, which aborts.
  parts_.input.set_format(format_of(input));
  parts_.output.set_format(VideoFormat::of(output));
  const FrameInfo& from = parts_.input.format().frame;
  const FrameInfo& to = parts_.output.format().frame;
  // Alternatives may tie a format to a size, and then a setting that changes the size begins to convert.
  if (has_alternatives_ && parts_.worker.needs_for(*active_.fitted, from, to).may_copy)
    parts_.worker.steps().expect_conversion(*from.format);
  const std::scoped_lock lock(mutex_);
  active_.input = from.geometry();
  active_.output = to.geometry();
}

std::variant<OutputChoice, std::string> Negotiator::output_for(const Snapshot& settings, GstCaps* input) {
  const Geometry size = motion_of(settings).size(format_of(input).frame.geometry());
  if (!within_size_limit(size)) return too_large(size);
  const Ref<GstCaps> downstream(gst_pad_peer_query_caps(parts_.source_pad, nullptr));
  OutputChoice chosen = choose_output(settings, input, downstream.get());
  if (gst_caps_is_fixed(chosen.caps.get()) &&
      gst_pad_peer_query_accept_caps(parts_.source_pad, chosen.caps.get()))
    return chosen;
  return "Downstream does not accept the " + size_text(size.width, size.height) +
         " frames that the new setting gives.";
}

void Negotiator::adopt_settings(OnRefusal on_refusal) {
  if (parts_.host.settings().requested() == active_.settings) return;
  const Ref<GstCaps> input(gst_pad_get_current_caps(parts_.sink_pad));
  adopt_settings(input.get(), on_refusal);
}

Negotiator::Verdict Negotiator::judge(const Snapshot& requested, GstCaps* input) {
  const VideoFormat format = format_of(input);
  VideoFormat output = parts_.output.format();
  bool has_source_shape = has_source_shape_;
  Verdict verdict{requested};
  if (outline(motion_of(requested), format) != outline(motion_of(active_.settings), format)) {
    const auto found = output_for(requested, input);
    if (const auto* choice = std::get_if<OutputChoice>(&found)) {
      output = VideoFormat::of(choice->caps.get());
      has_source_shape = choice->has_source_shape;
      verdict.renegotiates = true;
    } else {
      auto unmoved = std::make_shared<std::any>(*requested);
      parts_.description.copy_motion(*active_.settings, *unmoved);
      verdict = {.granted = std::move(unmoved), .objection = std::get<std::string>(found)};
    }
  }
  // Another input comes with new caps, which take their own memory.
  if (format.frame != parts_.input.format().frame) return verdict;
  try {
    parts_.output.reserve(output);
    parts_.worker.prepare(fitted(verdict.granted, has_source_shape), format.frame, output.frame);
  } catch (const DeviceError& error) {
    return {.granted = active_.settings,
            .objection = std::string("The new setting needs memory that cannot be had. ") + error.what()};
  }
  return verdict;
}

void Negotiator::adopt_settings(GstCaps* input, OnRefusal on_refusal) {
  const Snapshot requested = parts_.host.settings().requested();
  if (requested == active_.settings) return;
  const Verdict verdict = active_.has_caps && input != nullptr ? judge(requested, input) : Verdict{requested};
  if (!verdict.objection.empty() && on_refusal == OnRefusal::KeepWaiting) return;
  activate(verdict.granted);
  if (!verdict.objection.empty()) return refuse(requested, verdict.objection);
  if (!verdict.renegotiates) return;
  warned_of_refusal_ = false;
  gst_pad_mark_reconfigure(parts_.source_pad);
}

void Negotiator::refuse(const Snapshot& refused, const std::string& reason) {
  parts_.host.reporter().notify(parts_.host.settings().take_back(refused, active_.settings));
  // A controller asks again with every frame.
  const bool repeats = std::exchange(warned_of_refusal_, true) &&
                       gst_object_has_active_control_bindings(GST_OBJECT(parts_.host.element()));
  if (repeats) return;
  parts_.host.reporter().warn(reason + " The old setting stays.");
  parts_.host.reporter().settle();
}

}  // namespace gpufilters
