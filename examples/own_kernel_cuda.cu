// Your own CUDA kernel between two filters, with frames that never leave the GPU.
//
// It inverts the edges of a test picture, and writes the mirrored result to the file that you name.
#include <gst/app/app.h>
#include <gst/gpufilters/gpufilters.h>

#define CAPS "video/x-raw,format=GRAY8,width=640,height=480,framerate=30/1"

__global__ void invert(const guint8* source, int source_stride, guint8* target, int target_stride,
                       int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < width) target[y * target_stride + x] = 255 - source[y * source_stride + x];
}

// Nothing here waits for the GPU: the stream keeps the work in order.
static bool pass_on(GstSample* sample, GstElement* source, cudaStream_t stream, GError** error) {
  GstCaps* caps = gst_sample_get_caps(sample);
  g_autoptr(GstBuffer) result = gst_gpufilters_acquire_buffer(source, error);
  if (!result) return false;
  {
    g_autoptr(GstGpuFiltersFrame) from =
        gst_gpufilters_map_cuda(gst_sample_get_buffer(sample), caps, GST_MAP_READ, stream, error);
    g_autoptr(GstGpuFiltersFrame) to =
        from ? gst_gpufilters_map_cuda(result, caps, GST_MAP_WRITE, stream, error) : nullptr;
    if (!to) return false;
    invert<<<dim3((to->width + 255) / 256, to->height), 256, 0, stream>>>(
        static_cast<guint8*>(from->data[0]), from->stride[0], static_cast<guint8*>(to->data[0]),
        to->stride[0], to->width);
  }
  GST_BUFFER_PTS(result) = GST_BUFFER_PTS(gst_sample_get_buffer(sample));
  return gst_app_src_push_buffer(GST_APP_SRC(source), g_steal_pointer(&result)) == GST_FLOW_OK;
}

static void run(GstElement* pipeline, const char* file, GError** error) {
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
  g_autoptr(GstElement) writer = gst_bin_get_by_name(GST_BIN(pipeline), "file");
  g_object_set(writer, "location", file, nullptr);
  if (!gst_gpufilters_keep_on_device(sink, error)) return;
  gst_element_set_state(pipeline, GST_STATE_PLAYING);  // A failure arrives on the bus.

  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  while (GstSample* pulled = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 10 * GST_SECOND)) {
    g_autoptr(GstSample) sample = pulled;
    if (!pass_on(sample, source, stream, error)) break;
  }
  cudaStreamDestroy(stream);
  if (*error) return;

  gst_app_src_end_of_stream(GST_APP_SRC(source));
  g_autoptr(GstMessage) last = gst_bus_timed_pop_filtered(
      GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR));
  if (GST_MESSAGE_TYPE(last) == GST_MESSAGE_ERROR) gst_message_parse_error(last, error, nullptr);
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(
      "videotestsrc pattern=ball num-buffers=30 ! " CAPS
      " ! gpucanny backend=cuda ! appsink name=out sync=false "
      "appsrc name=in format=time caps=" CAPS " ! gpuflip backend=cuda ! filesink name=file async=false",
      nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline) {
    run(pipeline, argc > 1 ? argv[1] : "inverted.raw", &error);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error) g_printerr("%s\n", error->message);
  return error ? 1 : 0;
}
