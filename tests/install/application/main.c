// Runs every element from a copy of the plugin that is linked in.
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE(gpufilters);

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER(gpufilters);

  g_autoptr(GstPlugin) plugin = gst_registry_find_plugin(gst_registry_get(), "gpufilters");
  if (!plugin || gst_plugin_get_filename(plugin)) {
    g_printerr("The linked plugin is not the one in use\n");
    return 1;
  }

  g_autoptr(GstElement) pipeline = gst_parse_launch(
      "videotestsrc num-buffers=3 ! video/x-bayer ! gpudebayer ! gpuscale ! gpulevels ! "
      "gpuwarp zoom=2 ! gpublur ! gpumorphology ! "
      "gpuflip ! gpurotate angle=10 ! gpuhistogram ! gpugray ! gpubinarize ! "
      "gpucanny ! fakesink",
      NULL);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR) {
    g_autoptr(GError) error = NULL;
    gst_message_parse_error(end, &error, NULL);
    g_printerr("%s\n", error->message);
    return 1;
  }
  g_print("Every element ran\n");
  return 0;
}
