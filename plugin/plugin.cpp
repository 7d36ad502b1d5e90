// Registers the elements. Nothing here touches a driver, so the plugin loads on any machine.
#include <gst/gst.h>

#include <array>
#include <utility>

#include "application/service.hpp"
#include "elements/base/reporter.hpp"
#include "os/process.hpp"

// The build defines GPUFILTERS_ELEMENTS as ELEMENT(name) for each filter in its list.
namespace gpufilters {
#define ELEMENT(name) GType register_##name();
GPUFILTERS_ELEMENTS
#undef ELEMENT
}  // namespace gpufilters

namespace {

gboolean init_plugin(GstPlugin* plugin) {
  using namespace gpufilters;
  os::expect_exit_on_this_thread();
  GST_DEBUG_CATEGORY_INIT(gpufilters_debug, "gpufilters", 0, "CUDA and OpenCL video filters");
#define ELEMENT(name) std::pair("gpu" #name, register_##name()),
  static const std::array elements = {GPUFILTERS_ELEMENTS};
  for (const auto& [name, type] : elements) {
    if (!gst_element_register(plugin, name, GST_RANK_NONE, type)) return FALSE;
  }
  offer_service(plugin);
  return TRUE;
}

}  // namespace

#define PACKAGE "gst-gpufilters"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, gpufilters,
                  "Real-time video filters on CUDA and OpenCL", init_plugin, GPUFILTERS_VERSION, "MIT/X11",
                  PACKAGE, "Unknown package origin")
