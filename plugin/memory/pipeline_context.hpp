#pragma once

#include "memory/gst_ref.hpp"

namespace gpufilters {

/// A neighbour's answer to a context query. Null if there is none.
Ref<GstContext> ask_for_context(GstPad* pad, const char* type);

/// By GStreamer's rules: from the application, a neighbour or the bins above, in that order. Null if none has
/// one.
Ref<GstContext> find_context(GstElement* element, const char* type);

/// Null if the context is, or holds no object in that field.
Ref<GstObject> object_in(const Ref<GstContext>& context, const char* field);

bool asks_for_context(GstQuery* query, const char* type);

}  // namespace gpufilters
