// Our elements after NVIDIA's decoder, with frames that never leave the device.
#include <gst/video/video.h>

#include "families.hpp"
#include "pipelines/pipeline.hpp"

namespace bench {
namespace {

const std::string kOnDevice = "video/x-raw(memory:CUDAMemory),format=NV12";
const std::string kOnHost = "video/x-raw,format=NV12";

std::unique_ptr<Pipeline> decoding(const std::string& file, const std::string& caps, bool filtered) {
  if (file.empty()) throw Unavailable("It needs --h264 FILE.");
  const std::string filters =
      "gpucanny name=first backend=cuda ! gpurotate name=second backend=cuda angle=10 ! " + caps + " ! ";
  auto pipeline = std::make_unique<Pipeline>("filesrc name=file blocksize=262144 ! h264parse ! nvh264dec ! " +
                                             caps + " ! " + (filtered ? filters : "") +
                                             "fakesink name=sink enable-last-sample=false");
  g_object_set(pipeline->element("file"), "location", file.c_str(), nullptr);
  return pipeline;
}

/// Of an NV12 frame's samples, whatever its strides.
std::size_t hash_of(GstBuffer* buffer, GstElement* sink) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(GST_PAD(sink->sinkpads->data));
  GstVideoInfo info;
  GstVideoFrame frame;
  if (!gst_video_info_from_caps(&info, caps) || !gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ)) {
    throw std::runtime_error("A frame could not be mapped.");
  }
  std::size_t hash = 0;
  for (int plane = 0; plane < 2; ++plane) {
    const char* row = static_cast<const char*>(frame.data[plane]);
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&frame, plane); ++y, row += frame.info.stride[plane]) {
      hash = hash * 31 + std::hash<std::string_view>{}({row, static_cast<std::size_t>(info.width)});
    }
  }
  gst_video_frame_unmap(&frame);
  return hash;
}

std::vector<std::size_t> first_results(const std::string& file, const std::string& caps) {
  constexpr std::size_t kFrames = 60;
  std::vector<std::size_t> hashes;
  const auto pipeline = decoding(file, caps, true);
  pipeline->consume([&hashes, sink = pipeline->element("sink")](GstBuffer* buffer) {
    if (hashes.size() < kFrames) hashes.push_back(hash_of(buffer, sink));
  });
  pipeline->play();
  pipeline->wait_for(GST_MESSAGE_EOS);
  return hashes;
}

/// From the tenth frame, when the pools are full, to the end of the stream.
Sample time_decoding(const std::string& file, bool filtered) {
  constexpr int kWarmUp = 10;
  int frames = 0;
  Clock::time_point start;
  const auto pipeline = decoding(file, kOnDevice, filtered);
  pipeline->consume([&](GstBuffer*) {
    if (++frames == kWarmUp) start = Clock::now();
  });
  pipeline->play();
  pipeline->wait_for(GST_MESSAGE_EOS);
  if (frames <= kWarmUp) throw std::runtime_error("The file is too short; some hundreds of frames are best.");
  Sample sample{microseconds_since(start) / (frames - kWarmUp), {{"frames", frames}}};
  for (const char* stat : {"uploads", "downloads"}) {
    if (filtered)
      sample.figures["transfers"] += pipeline->stat("first", stat) + pipeline->stat("second", stat);
  }
  return sample;
}

}  // namespace

void add_decoder(Suite& suite) {
  if (suite.find(&Contender::is_cuda) == nullptr) return;
  const std::string& file = suite.options.h264;
  const std::string alone = "decoder/alone/stock";
  const std::string filtered = "decoder/canny-rotate/cuda";
  suite.add({alone, [&file] { return Trial{[&file] { return time_decoding(file, false); }}; }, 3});
  const auto checked = [&file]() -> Trial {
    if (first_results(file, kOnDevice) != first_results(file, kOnHost)) {
      throw std::runtime_error("CUDAMemory and system memory give different bytes.");
    }
    return {[&file] { return time_decoding(file, true); }};
  };
  suite.add({filtered, checked, 3});
  suite.targets.push_back(
      {"nvh264dec ! gpucanny ! gpurotate: speed / decoder's", filtered, alone, Rule::Faster, 0.9});
  suite.targets.push_back(
      {"nvh264dec ! gpucanny ! gpurotate: transfers", filtered, "", Rule::AtMost, 0, 0, "transfers"});
}

}  // namespace bench
