// Owning pointers to GStreamer's and GLib's objects.
#pragma once

#include <gst/gst.h>

#include <memory>
#include <type_traits>

namespace gpufilters {

struct Unref {
  template <typename T>
  void operator()(T* object) const {
    if constexpr (requires { object->mini_object; }) {
      gst_mini_object_unref(GST_MINI_OBJECT_CAST(object));
    } else {
      gst_object_unref(object);
    }
  }
  void operator()(GstContext* context) const { gst_context_unref(context); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(char* text) const { g_free(text); }
};

template <typename T>
using Ref = std::unique_ptr<T, Unref>;

/// One more reference to an object that someone else owns.
template <typename T>
Ref<T> share(T* object) {
  if (object == nullptr) return nullptr;
  if constexpr (std::is_same_v<T, GstContext> || requires { object->mini_object; }) {
    gst_mini_object_ref(GST_MINI_OBJECT_CAST(object));
  } else {
    gst_object_ref(object);
  }
  return Ref<T>(object);
}

}  // namespace gpufilters
