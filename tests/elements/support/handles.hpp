// Ownership of GStreamer's objects.
#pragma once

#include <gst/gst.h>

#include <memory>
#include <string>

namespace support {

struct Release {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstContext* context) const { gst_context_unref(context); }
  void operator()(GstEvent* event) const { gst_event_unref(event); }
  void operator()(GstMemory* memory) const { gst_memory_unref(memory); }
  void operator()(GstMessage* message) const { gst_message_unref(message); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstSample* sample) const { gst_sample_unref(sample); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(GError* error) const { g_error_free(error); }
  void operator()(char* text) const { g_free(text); }
  void operator()(void* object) const { g_object_unref(object); }
};

template <typename T>
using Owned = std::unique_ptr<T, Release>;

/// Takes over the caller's reference.
template <typename T>
Owned<T> own(T* pointer) {
  return Owned<T>(pointer);
}

/// Frees `text`. Null reads as empty.
inline std::string take_text(char* text) { return text != nullptr ? own(text).get() : std::string(); }

inline Owned<GstCaps> parse_caps(const std::string& text) { return own(gst_caps_from_string(text.c_str())); }

}  // namespace support
