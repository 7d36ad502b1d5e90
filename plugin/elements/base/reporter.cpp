#include "elements/base/reporter.hpp"

#include "device/device_info.hpp"
#include "memory/gst_ref.hpp"
#include "memory/video_format.hpp"

GST_DEBUG_CATEGORY(gpufilters_debug);
#define GST_CAT_DEFAULT gpufilters_debug

namespace gpufilters {

void Reporter::fail(const std::exception& error) noexcept {
  const Ref<GstElement> element(static_cast<GstElement*>(g_weak_ref_get(&element_)));
  if (failed_.exchange(true) || !element) return;
  if (dynamic_cast<const StreamError*>(&error) != nullptr) {
    GST_ELEMENT_ERROR(element.get(), STREAM, FORMAT, ("%s", error.what()), (nullptr));
  } else if (dynamic_cast<const DeviceError*>(&error) != nullptr) {
    GST_ELEMENT_ERROR(element.get(), RESOURCE, FAILED, ("%s", error.what()), (nullptr));
  } else {
    GST_ELEMENT_ERROR(
        element.get(), RESOURCE, FAILED,
        ("The filter failed: %s. Check that the system has memory and threads to spare.", error.what()),
        (nullptr));
  }
}

void post_warning(GstElement* element, const std::string& text) {
  GST_ELEMENT_WARNING(element, RESOURCE, SETTINGS, ("%s", text.c_str()), (nullptr));
}

}  // namespace gpufilters
