// GStreamer's CUDAMemory on either pad, made and read by the stock cudaupload and cudadownload.

#include <cstdlib>

#include "support/checks.hpp"

namespace support {
namespace {

constexpr const char* kCudaCaps = "video/x-raw(memory:CUDAMemory)";
const std::string kUpload = std::string("cudaupload name=upload ! ") + kCudaCaps + " ! ";
const std::string kDownload = std::string(" ! ") + kCudaCaps + " ! cudadownload ! video/x-raw";

// The formats that both this plugin and GStreamer's CUDA pool have.
constexpr const char* kSharedFormats[] = {
    "I420", "YV12", "NV12", "NV21", "Y42B", "Y444", "YUY2",      "UYVY",      "RGB",      "BGR",
    "RGBA", "BGRA", "ARGB", "ABGR", "RGBx", "BGRx", "P010_10LE", "I420_10LE", "I422_10LE"};

#define REQUIRE_CUDA_MEMORY()                                                      \
  if (test_device().backend != "cuda") GTEST_SKIP() << "The back end is not CUDA"; \
  REQUIRE_ELEMENTS("cudaupload cudadownload")

bool holds_cuda_memory(GstBuffer* buffer) {
  return gst_buffer_n_memory(buffer) == 1 &&
         gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), "gst.cuda.memory");
}

bool names_cuda_memory(const GstCaps* caps) {
  return take_text(gst_caps_to_string(caps)).find("memory:CUDAMemory") != std::string::npos;
}

// An element's answer to a query for its CUDA context, or null.
Owned<GstContext> ask_for_context(GstElement* element) {
  const auto query = own(gst_query_new_context("gst.cuda.context"));
  if (!gst_pad_query(own(gst_element_get_static_pad(element, "src")).get(), query.get())) return nullptr;
  GstContext* context = nullptr;
  gst_query_parse_context(query.get(), &context);
  return own(gst_context_ref(context));
}

// The GstCudaContext that an element works in, or null. It lives as long as the element plays.
const void* context_of(GstElement* element) {
  const auto context = ask_for_context(element);
  if (!context) return nullptr;
  return g_value_get_object(
      gst_structure_get_value(gst_context_get_structure(context.get()), "gst.cuda.context"));
}

std::vector<Picture> scenes(const char* format, int count, int width = 322, int height = 242) {
  std::vector<Picture> pictures;
  for (int seed = 0; seed < count; ++seed) pictures.push_back(reference::scene(format, width, height, seed));
  return pictures;
}

class WithoutCudaMemory : public ElementTest {};
FOR_EVERY_ELEMENT(WithoutCudaMemory);

TEST_P(WithoutCudaMemory, OpenClOffersItOnNeitherPad) {
  if (!has_backend("opencl")) GTEST_SKIP() << "There is no OpenCL device";
  Harness harness(filter().description() + " backend=opencl", std::string(kCudaCaps) + "; video/x-raw");
  // A decoder gives CUDAMemory if any of the allowed caps name it.
  EXPECT_FALSE(names_cuda_memory(own(gst_pad_peer_query_caps(harness.raw()->srcpad, nullptr)).get()));
  EXPECT_FALSE(gst_pad_peer_query_accept_caps(
      harness.raw()->srcpad, parse_caps(std::string(kCudaCaps) + ",format=NV12,width=64,height=48").get()));
  EXPECT_TRUE(filters(harness, sample_picture()));
  EXPECT_FALSE(names_cuda_memory(harness.output_caps().get()));
}

TEST(LastFrame, IsReadWhereItLiesInCudaMemory) {
  REQUIRE_CUDA_MEMORY();
  Pipeline pipeline(between_app_elements(std::string("cudaupload ! ") + kCudaCaps +
                                         " ! gpukernel source=\"float4 shade(Frame f, int x, int y) { return "
                                         "previous(f, x, y); }\" ! video/x-raw"));
  const std::vector<Picture> inputs = scenes("RGBA", 12);
  const std::vector<Picture> outputs = pipeline.run(inputs);
  ASSERT_EQ(outputs.size(), inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) EXPECT_TRUE(same(outputs[i], inputs[i > 0 ? i - 1 : 0])) << i;
  EXPECT_EQ(pipeline.total("uploads"), 0);
}

class CudaMemory : public ElementTest {
 protected:
  void SetUp() override { REQUIRE_CUDA_MEMORY(); }

  // Streams the pictures, with many in flight at once, and judges each.
  static void expect_filtered(Pipeline& pipeline, const std::vector<Picture>& inputs) {
    const std::vector<Picture> outputs = pipeline.run(inputs);
    ASSERT_EQ(outputs.size(), inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) EXPECT_TRUE(filtered(pipeline, inputs[i], outputs[i])) << i;
  }
};
FOR_EVERY_ELEMENT(CudaMemory);

TEST_P(CudaMemory, OnEitherPadCostsNoTransferOnThatSide) {
  // The application gives the context here, since making one for each pipeline would take minutes.
  const Harness owner(kUpload + "identity", kCudaCaps);
  const auto context = ask_for_context(owner.element("upload"));
  ASSERT_TRUE(context);
  for (const char* format : kSharedFormats) {
    const std::vector<Picture> inputs = scenes(format, 3, 66, 50);
    for (const auto& [cuda_in, cuda_out] : {std::pair(true, true), {true, false}, {false, true}}) {
      const std::string elements =
          (cuda_in ? kUpload : "") + filter().description() + (cuda_out ? kDownload : " ! video/x-raw");
      SCOPED_TRACE(format + (" through " + elements));
      Pipeline pipeline(between_app_elements(elements));
      gst_element_set_context(pipeline.bin(), context.get());
      watch_output(pipeline.element(), [wanted = cuda_out](GstBuffer* buffer) {
        EXPECT_TRUE(!wanted || holds_cuda_memory(buffer));
      });
      expect_filtered(pipeline, inputs);
      EXPECT_EQ(context_of(pipeline.element()), context_of(owner.element("upload")));
      EXPECT_EQ(pipeline.total("uploads"), cuda_in ? 0 : inputs.size());
      EXPECT_EQ(pipeline.total("downloads"), cuda_out ? 0 : inputs.size());
    }
  }
}

TEST_P(CudaMemory, StaysInOrderAcrossQueuesAndRecycledFrames) {
  Pipeline pipeline(between_app_elements(kUpload + "queue max-size-buffers=1 ! " + filter().description() +
                                         " ! queue max-size-buffers=1" + kDownload));
  std::vector<Picture> inputs;
  for (int seed = 0; seed < 16; ++seed) inputs.push_back(reference::noise("NV12", 960, 540, seed));
  expect_filtered(pipeline, inputs);
}

TEST_P(CudaMemory, ConvertsToAndFromFormatsThatTheCudaPoolLacks) {
  Pipeline from_gray(between_app_elements(filter().description() + kDownload));
  expect_filtered(from_gray, scenes("GRAY8", 2));
  Pipeline to_gray(between_app_elements(kUpload + filter().description() + " ! video/x-raw,format=GRAY8"));
  expect_filtered(to_gray, scenes("NV12", 2));
}

TEST_P(CudaMemory, FollowsAChangeOfSizeAndFormat) {
  Pipeline pipeline(between_app_elements(kUpload + filter().description() + kDownload));
  expect_filtered(pipeline, {reference::scene("NV12", 64, 48), reference::scene("NV12", 640, 360),
                             reference::scene("RGBA", 33, 17), reference::scene("I420", 130, 66)});
}

TEST_P(CudaMemory, IsGivenOnlyToThoseWhoAskForItByName) {
  Pipeline pipeline(between_app_elements(kUpload + filter().description()));
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  pipeline.push(sample_picture());
  const auto sample = pipeline.pull();
  ASSERT_TRUE(sample);
  EXPECT_FALSE(names_cuda_memory(gst_sample_get_caps(sample.get())));
  EXPECT_TRUE(filtered(pipeline, sample_picture(), read_picture(sample.get())));
}

TEST_P(CudaMemory, SharesOneContextWithItsNeighbours) {
  // Elements start from the sink, so the context is made downstream in one case and by this one in the other.
  for (const std::string& tail : {kDownload, std::string()}) {
    Pipeline pipeline(between_app_elements(kUpload + filter().description() + tail));
    expect_filtered(pipeline, scenes("NV12", 2));
    EXPECT_NE(context_of(pipeline.element("upload")), nullptr);
    EXPECT_EQ(context_of(pipeline.element()), context_of(pipeline.element("upload")));
  }
}

TEST_P(CudaMemory, FromOtherContextsIsNeverMisread) {
  // Separate pipelines have separate contexts. These two take turns, and are gone before the output is read.
  for (const std::string& tail : {kDownload, std::string(" ! video/x-raw")}) {
    const std::vector<Picture> inputs = scenes("NV12", 6);
    Harness harness(filter().description() + tail + " ! identity");
    {
      Harness first(kUpload + "identity", kCudaCaps);
      Harness second(kUpload + "identity", kCudaCaps);
      ASSERT_NE(context_of(first.element("upload")), context_of(second.element("upload")));
      for (size_t i = 0; i < inputs.size(); ++i) {
        Harness& source = i % 3 == 2 ? second : first;
        ASSERT_EQ(source.push(inputs[i]), GST_FLOW_OK);
        auto buffer = source.pull();
        ASSERT_TRUE(holds_cuda_memory(buffer.get()));
        harness.set_input(take_text(gst_caps_to_string(source.output_caps().get())));
        ASSERT_EQ(harness.push(std::move(buffer)), GST_FLOW_OK);
      }
    }
    for (const Picture& input : inputs) EXPECT_TRUE(filtered(harness, input, harness.pull_picture()));
  }
}

TEST_P(CudaMemory, CapsOnOrdinaryMemoryAreNotBelieved) {
  Harness harness(filter().description());
  harness.set_input(kCudaCaps + caps_of(sample_picture()).substr(std::string("video/x-raw").size()));
  EXPECT_TRUE(filters(harness, buffer_of(sample_picture()), sample_picture()));
}

TEST_P(CudaMemory, OutlivesItsPipeline) {
  Owned<GstSample> sample;
  {
    Pipeline pipeline(between_app_elements(filter().description() + " ! " + kCudaCaps));
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    pipeline.push(sample_picture());
    sample = pipeline.pull();
  }
  ASSERT_TRUE(sample && holds_cuda_memory(gst_sample_get_buffer(sample.get())));
  EXPECT_TRUE(is_output_of(filter(), sample_picture(), read_picture(sample.get())));
}

TEST(CudaDecoder, FeedsAChainWithNoTransferAndTheSameBytes) {
  REQUIRE_CUDA_MEMORY();
  REQUIRE_ELEMENTS("h264parse nvh264dec");
  const char* file = std::getenv("GST_GPUFILTERS_TEST_H264");
  if (file == nullptr && !missing_element("x264enc").empty()) {
    GTEST_SKIP() << "Install x264enc, or name an Annex B H.264 file in GST_GPUFILTERS_TEST_H264";
  }
  const std::string stream = file != nullptr
                                 ? "filesrc location=\"" + std::string(file) + "\""
                                 : "videotestsrc num-buffers=30 horizontal-speed=3 ! "
                                   "video/x-raw,format=I420,width=640,height=360 ! x264enc threads=1";

  // A checksum of each frame, so that a long file fits in memory.
  const auto decode = [&](const std::string& memory, uint64_t transfers_per_frame) {
    Pipeline pipeline(stream + " ! h264parse ! nvh264dec ! " + memory +
                      " ! gpucanny ! gpurotate angle=10 ! " + memory + " ! " + kAppSink + " max-buffers=4");
    EXPECT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    std::vector<size_t> checksums;
    while (const auto sample = pipeline.pull()) {
      EXPECT_EQ(holds_cuda_memory(gst_sample_get_buffer(sample.get())), memory == kCudaCaps);
      const std::vector<uint8_t> bytes = reference::pack(read_picture(sample.get()));
      checksums.push_back(std::hash<std::string>{}({bytes.begin(), bytes.end()}));
    }
    EXPECT_EQ(pipeline.total("uploads"), checksums.size() * transfers_per_frame) << memory;
    EXPECT_EQ(pipeline.total("downloads"), checksums.size() * transfers_per_frame) << memory;
    return checksums;
  };
  const std::vector<size_t> on_the_device = decode(kCudaCaps, 0);
  ASSERT_GT(on_the_device.size(), 1);
  EXPECT_NE(on_the_device.front(), on_the_device.back()) << "The clip must move";
  EXPECT_EQ(on_the_device, decode("video/x-raw", 1));
}

}  // namespace
}  // namespace support
