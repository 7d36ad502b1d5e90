// Frames and a box of each into a model's input, in memory of your own, as an inference engine takes it.
//
// It makes a batch of each frame of a red test picture and of a box in it, and prints each item's middle
// pixel. With CUDA, pass a device pointer and your stream in the place of the cl_mem and NULL.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gst/app/app.h>
#include <gst/gpufilters/gpufilters.h>

enum { SIDE = 224, ITEMS = 2, PLANE = SIDE * SIDE, BATCH_BYTES = ITEMS * 3 * PLANE * sizeof(float) };

// Here a model would run, in the same queue.
static void show(cl_command_queue queue, cl_mem batch, const GstGpuFiltersItem* items) {
  g_autofree float* values = g_malloc0(BATCH_BYTES);
  clEnqueueReadBuffer(queue, batch, CL_TRUE, 0, BATCH_BYTES, values, 0, NULL, NULL);
  for (int i = 0; i < ITEMS; ++i) {
    const float* middle = &values[i * 3 * PLANE + SIDE / 2 * (SIDE + 1)];
    g_print("%.1f %.1f %.1f at %.0f,%.0f\n", middle[0], middle[PLANE], middle[PLANE + PLANE],
            items[i].left + SIDE / 2.0 * items[i].scale_x, items[i].top + SIDE / 2.0 * items[i].scale_y);
  }
}

static gboolean use(GstSample* sample, GstGpuFiltersPreprocessor* preprocessor, cl_mem* batch,
                    GError** error) {
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  GstCaps* caps = gst_sample_get_caps(sample);
  // The map is only for the frame's context and queue.
  g_autoptr(GstGpuFiltersFrame) frame = gst_gpufilters_map_opencl(buffer, caps, GST_MAP_READ, error);
  if (!frame) return FALSE;
  if (!*batch) *batch = clCreateBuffer(frame->context, CL_MEM_READ_WRITE, BATCH_BYTES, NULL, NULL);
  GstGpuFiltersItem items[ITEMS] = {{.buffer = buffer, .caps = caps},
                                    {.buffer = buffer, .caps = caps, .box = {100, 40, 60, 120}}};
  if (!gst_gpufilters_preprocess(preprocessor, items, ITEMS, *batch, BATCH_BYTES, NULL, error)) return FALSE;
  show(frame->queue, *batch, items);
  return TRUE;
}

static void run(GstElement* pipeline, GError** error) {
  GstGpuFiltersTensor tensor;
  gst_gpufilters_tensor_init(&tensor, SIDE, SIDE);
  tensor.fit = GST_GPUFILTERS_FIT_PAD;
  for (int c = 0; c < 3; ++c) tensor.mean[c] = tensor.std[c] = 0.5;
  g_autoptr(GstGpuFiltersPreprocessor) preprocessor = gst_gpufilters_preprocessor_new(&tensor, error);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  if (!preprocessor || !gst_gpufilters_keep_on_device(sink, error)) return;
  gst_element_set_state(pipeline, GST_STATE_PLAYING);  // A failure arrives on the bus.

  cl_mem batch = NULL;
  for (;;) {
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 60 * GST_SECOND);
    if (!sample || !use(sample, preprocessor, &batch, error)) break;
  }
  if (batch) clReleaseMemObject(batch);
  g_autoptr(GstMessage) failure = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR);
  if (failure && !*error) gst_message_parse_error(failure, error, NULL);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(
      "videotestsrc pattern=red num-buffers=3 ! video/x-raw,format=NV12,width=640,height=480 "
      "! gpuscale backend=opencl ! appsink name=out sync=false",
      NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline) {
    run(pipeline, &error);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error) g_printerr("%s\n", error->message);
  return error ? 1 : 0;
}
