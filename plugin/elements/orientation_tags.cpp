#include "elements/orientation_tags.hpp"

#include <gst/video/video.h>

#include <utility>

namespace gpufilters {
namespace {

GstTagList* tags_of(GstEvent* event) {
  GstTagList* tags = nullptr;
  gst_event_parse_tag(event, &tags);
  return tags;
}

}  // namespace

OrientationTags::Scope& OrientationTags::scope_of(GstEvent* event) {
  return scopes_[gst_tag_list_get_scope(tags_of(event)) == GST_TAG_SCOPE_STREAM ? 0 : 1];
}

bool OrientationTags::note(GstEvent* event) {
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    const gchar* id = nullptr;
    gst_event_parse_stream_start(event, &id);
    if (std::exchange(stream_id_, id) != id) scopes_ = {};
    return true;
  }
  if (GST_EVENT_TYPE(event) != GST_EVENT_TAG) return false;
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
  const bool found = gst_video_orientation_from_tag(tags_of(event), &method);
  scope_of(event) = found ? Scope{share(event), static_cast<Direction>(method)} : Scope{};
  return true;
}

Direction OrientationTags::direction() const { return scopes_[scopes_[0].event ? 0 : 1].direction; }

Ref<GstEvent> OrientationTags::forward(Ref<GstEvent> event, bool applied) {
  Scope& scope = scope_of(event.get());
  scope.rewritten = applied;
  if (!scope.event || !applied) return event;
  GstTagList* upright = gst_tag_list_copy(tags_of(event.get()));
  gst_tag_list_add(upright, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", nullptr);
  return Ref<GstEvent>(gst_event_new_tag(upright));
}

void OrientationTags::correct(GstPad* source_pad, bool applied) {
  for (const Scope& scope : scopes_) {
    if (scope.event && scope.rewritten != applied)
      gst_pad_push_event(source_pad, forward(share(scope.event.get()), applied).release());
  }
}

}  // namespace gpufilters
