// Your own OpenCL kernel between two filters, with frames that never leave the device.
//
// It inverts the edges of a test picture, and writes the mirrored result to the file that you name.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gst/app/app.h>
#include <gst/gpufilters/gpufilters.h>

#define CAPS "video/x-raw,format=GRAY8,width=640,height=480,framerate=30/1"

static const char* invert_text =
    "kernel void invert(global const uchar* source, int source_stride, global uchar* target, int "
    "target_stride) {\n"
    "  const int x = get_global_id(0), y = get_global_id(1);\n"
    "  target[y * target_stride + x] = 255 - source[y * source_stride + x];\n"
    "}";

// A frame tells the context and the device to build for. A failure shows at the launch.
static cl_kernel build_for(const GstGpuFiltersFrame* frame) {
  cl_program program = clCreateProgramWithSource(frame->context, 1, &invert_text, NULL, NULL);
  cl_device_id device = frame->device;
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "invert", NULL);
  clReleaseProgram(program);
  return kernel;
}

static cl_int launch(cl_kernel kernel, const GstGpuFiltersFrame* from, const GstGpuFiltersFrame* to) {
  clSetKernelArg(kernel, 0, sizeof from->memory, &from->memory);
  clSetKernelArg(kernel, 1, sizeof(gint), &from->stride[0]);
  clSetKernelArg(kernel, 2, sizeof to->memory, &to->memory);
  clSetKernelArg(kernel, 3, sizeof(gint), &to->stride[0]);
  const size_t size[] = {to->width, to->height};
  return clEnqueueNDRangeKernel(to->queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL);
}

// Nothing here waits for the device: the queue keeps the work in order.
static gboolean pass_on(GstSample* sample, GstElement* source, cl_kernel* kernel, GError** error) {
  GstCaps* caps = gst_sample_get_caps(sample);
  g_autoptr(GstBuffer) result = gst_gpufilters_acquire_buffer(source, error);
  if (!result) return FALSE;
  {
    g_autoptr(GstGpuFiltersFrame) from =
        gst_gpufilters_map_opencl(gst_sample_get_buffer(sample), caps, GST_MAP_READ, error);
    g_autoptr(GstGpuFiltersFrame) to =
        from ? gst_gpufilters_map_opencl(result, caps, GST_MAP_WRITE, error) : NULL;
    if (!to) return FALSE;
    if (!*kernel) *kernel = build_for(to);
    const cl_int status = launch(*kernel, from, to);
    if (status != CL_SUCCESS) {
      g_set_error(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, "OpenCL gave the error %d.", status);
      return FALSE;
    }
  }
  GST_BUFFER_PTS(result) = GST_BUFFER_PTS(gst_sample_get_buffer(sample));
  return gst_app_src_push_buffer(GST_APP_SRC(source), g_steal_pointer(&result)) == GST_FLOW_OK;
}

static void run(GstElement* pipeline, const char* file, GError** error) {
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  g_autoptr(GstElement) writer = gst_bin_get_by_name(GST_BIN(pipeline), "file");
  g_object_set(writer, "location", file, NULL);
  if (!gst_gpufilters_keep_on_device(sink, error)) return;
  gst_element_set_state(pipeline, GST_STATE_PLAYING);  // A failure arrives on the bus.

  cl_kernel kernel = NULL;
  for (;;) {
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 10 * GST_SECOND);
    if (!sample || !pass_on(sample, source, &kernel, error)) break;
  }
  if (kernel) clReleaseKernel(kernel);
  if (*error) return;

  gst_app_src_end_of_stream(GST_APP_SRC(source));
  g_autoptr(GstMessage) last = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                          GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE(last) == GST_MESSAGE_ERROR) gst_message_parse_error(last, error, NULL);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(
      "videotestsrc pattern=ball num-buffers=30 ! " CAPS
      " ! gpucanny backend=opencl ! appsink name=out sync=false "
      "appsrc name=in format=time caps=" CAPS " ! gpuflip backend=opencl ! filesink name=file async=false",
      NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline) {
    run(pipeline, argc > 1 ? argv[1] : "inverted.raw", &error);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error) g_printerr("%s\n", error->message);
  return error ? 1 : 0;
}
