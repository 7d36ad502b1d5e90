// A gst-check test to copy for pipelines of your own. It is plain enough to turn into C.
//
// gst-check runs each test in a forked child, and CUDA cannot be used in a child of a process that has
// used it. So start elements inside the tests, never in main() or an unchecked fixture.
#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

#define WIDTH 64
#define HEIGHT 48
#define CAPS "video/x-raw,format=GRAY8,width=" G_STRINGIFY(WIDTH) ",height=" G_STRINGIFY(HEIGHT)

// A frame that is dark to the left of a column, and bright from there on.
static GstBuffer* step_at(int column) {
  guint8 pixels[HEIGHT][WIDTH];
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) pixels[y][x] = x < column ? 20 : 220;
  }
  return gst_buffer_new_memdup(pixels, sizeof pixels);
}

// GstHarness: push a frame that you made, and check each pixel that comes out.
GST_START_TEST(a_mirrored_step_gives_one_line) {
  GstHarness* harness = gst_harness_new_parse("gpuflip ! gpucanny");
  gst_harness_set_caps_str(harness, CAPS ",framerate=30/1", CAPS ",framerate=30/1");

  fail_unless_equals_int(gst_harness_push(harness, step_at(16)), GST_FLOW_OK);
  GstBuffer* output = gst_harness_pull(harness);
  guint8 pixels[HEIGHT][WIDTH];
  fail_unless_equals_int(gst_buffer_extract(output, 0, pixels, sizeof pixels), sizeof pixels);

  // The mirror puts the step between columns 47 and 48, and Canny marks the left one of such a pair.
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) fail_unless_equals_int(pixels[y][x], x == 47 ? 255 : 0);
  }
  gst_buffer_unref(output);
  gst_harness_teardown(harness);
}
GST_END_TEST

// A whole pipeline: run it to its end, and check what it says on the bus.
GST_START_TEST(a_checkerboard_is_half_white) {
  const gchar* description = "videotestsrc num-buffers=3 pattern=checkers-8 ! " CAPS
                             " ! gpubinarize method=otsu ! gpuhistogram channels=luma ! fakesink";
  GstElement* pipeline = gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
  fail_unless(pipeline != NULL, "Is the plugin on GST_PLUGIN_PATH?");
  GstBus* bus = gst_element_get_bus(pipeline);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);

  int histograms = 0;
  for (gboolean ended = FALSE; !ended;) {
    GstMessage* message = gst_bus_timed_pop(bus, GST_CLOCK_TIME_NONE);
    fail_if(GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR, "%s",
            gst_structure_to_string(gst_message_get_structure(message)));
    if (gst_message_has_name(message, "gpuhistogram")) {
      const GValue* bins = gst_structure_get_value(gst_message_get_structure(message), "luma");
      fail_unless_equals_int(g_value_get_uint(gst_value_array_get_value(bins, 0)), WIDTH * HEIGHT / 2);
      fail_unless_equals_int(g_value_get_uint(gst_value_array_get_value(bins, 255)), WIDTH * HEIGHT / 2);
      ++histograms;
    }
    ended = GST_MESSAGE_TYPE(message) == GST_MESSAGE_EOS;
    gst_message_unref(message);
  }
  fail_unless_equals_int(histograms, 3);

  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(bus);
  gst_object_unref(pipeline);
}
GST_END_TEST

static Suite* pipeline_suite(void) {
  TCase* tests = tcase_create("general");
  tcase_set_timeout(tests, 120);  // an OpenCL driver compiles the kernels on its first run
  tcase_add_test(tests, a_mirrored_step_gives_one_line);
  tcase_add_test(tests, a_checkerboard_is_half_white);
  Suite* suite = suite_create("pipeline");
  suite_add_tcase(suite, tests);
  return suite;
}

GST_CHECK_MAIN(pipeline)
