// Embedding in C++: frames in through appsrc and out through appsink, histograms from the bus, and an
// angle animated with GstController.
//
// A white bar on black makes a quarter turn in one second. For each frame, this prints the size of the
// bar as it came out, and the mean level that gpuhistogram measured.
#include <gst/app/app.h>
#include <gst/controller/controller.h>
#include <gst/video/video.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int kWidth = 320, kHeight = 240, kFrameRate = 6;

// Owns the pipeline, and stops it on the way out.
class Pipeline {
 public:
  explicit Pipeline(const std::string& description) {
    g_autoptr(GError) error = nullptr;
    bin_ = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (!bin_) throw std::runtime_error(error->message);
  }
  ~Pipeline() {
    gst_element_set_state(bin_, GST_STATE_NULL);
    gst_object_unref(bin_);
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  void play() { gst_element_set_state(bin_, GST_STATE_PLAYING); }  // a failure arrives on the bus
  GstElement* element(const char* name) { return gst_bin_get_by_name(GST_BIN(bin_), name); }
  GstBus* bus() { return gst_element_get_bus(bin_); }

 private:
  GstElement* bin_;
};

double seconds(GstClockTime time) { return static_cast<double>(time) / GST_SECOND; }

void animate_angle(GstElement* turn) {
  g_autoptr(GstControlSource) curve = gst_interpolation_control_source_new();
  g_object_set(curve, "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), 0, 0.0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(curve), GST_SECOND, 90.0);
  gst_object_add_control_binding(GST_OBJECT(turn),
                                 gst_direct_control_binding_new_absolute(GST_OBJECT(turn), "angle", curve));
}

void push_bar(GstAppSrc* source, int number) {
  std::vector<std::uint8_t> pixels(kWidth * kHeight, 0);
  for (int y = 110; y < 130; ++y) std::fill_n(&pixels[y * kWidth + 60], 200, 255);

  GstBuffer* buffer = gst_buffer_new_memdup(pixels.data(), pixels.size());
  GST_BUFFER_PTS(buffer) = number * GST_SECOND / kFrameRate;
  GST_BUFFER_DURATION(buffer) = GST_SECOND / kFrameRate;
  gst_app_src_push_buffer(source, buffer);
}

void print_bar(GstSample* sample) {
  GstVideoInfo info;
  GstVideoFrame frame;
  // Mapping is what waits for the device.
  if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) ||
      !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(sample), GST_MAP_READ)) {
    throw std::runtime_error("cannot map a frame");
  }
  std::set<int> columns, rows;
  const auto* row = static_cast<const std::uint8_t*>(GST_VIDEO_FRAME_PLANE_DATA(&frame, 0));
  for (int y = 0; y < info.height; ++y, row += GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0)) {
    for (int x = 0; x < info.width; ++x) {
      if (row[x] <= 127) continue;
      columns.insert(x);
      rows.insert(y);
    }
  }
  std::printf("frame at %.2f s: bar %zux%zu\n", seconds(frame.buffer->pts), columns.size(), rows.size());
  gst_video_frame_unmap(&frame);
}

void handle(GstMessage* message) {
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    g_autoptr(GError) error = nullptr;
    gst_message_parse_error(message, &error, nullptr);
    throw std::runtime_error(error->message);
  }
  if (gst_message_has_name(message, "gpuhistogram")) {
    GstClockTime time = 0;
    double mean = 0;
    gst_structure_get_clock_time(gst_message_get_structure(message), "timestamp", &time);
    gst_structure_get_double(gst_message_get_structure(message), "luma-mean", &mean);
    std::printf("histogram at %.2f s: mean %.1f\n", seconds(time), mean);
  }
}

void run() {
  Pipeline pipeline(
      "appsrc name=source format=time caps=video/x-raw,format=GRAY8,width=" + std::to_string(kWidth) +
      ",height=" + std::to_string(kHeight) + ",framerate=" + std::to_string(kFrameRate) +
      "/1 ! gpurotate name=turn ! gpuhistogram channels=luma ! "
      "appsink name=sink sync=false caps=video/x-raw,format=GRAY8");
  g_autoptr(GstElement) source = pipeline.element("source");
  g_autoptr(GstElement) turn = pipeline.element("turn");
  g_autoptr(GstElement) sink = pipeline.element("sink");
  g_autoptr(GstBus) bus = pipeline.bus();
  animate_angle(turn);

  pipeline.play();
  for (int number = 0; number <= kFrameRate; ++number) push_bar(GST_APP_SRC(source), number);
  gst_app_src_end_of_stream(GST_APP_SRC(source));

  // A plain gst_app_sink_pull_sample() would wait for ever after an error, so watch the bus in between.
  while (!gst_app_sink_is_eos(GST_APP_SINK(sink)) || gst_bus_have_pending(bus)) {
    while (g_autoptr(GstMessage) message = gst_bus_pop(bus)) handle(message);
    g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), GST_SECOND / 10);
    if (sample) print_bar(sample);
  }
}

}  // namespace

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
