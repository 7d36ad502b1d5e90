// The C library, with the driver's own calls standing in for an application's.
#include <gst/app/app.h>

#include "device/opencl/driver.hpp"
#include "gst/gpufilters/gpufilters.h"
#include "support/checks.hpp"
#include "video/format.hpp"
#ifdef WITH_CUDA
#include "device/cuda/driver.hpp"
#endif

namespace support {
namespace {

using Mapped = std::unique_ptr<GstGpuFiltersFrame, decltype(&gst_gpufilters_unmap)>;

/// The text of the error that `call` gives, or "".
std::string error_of(const std::function<void(GError**)>& call) {
  GError* error = nullptr;
  call(&error);
  return error != nullptr ? own(error)->message : "";
}

class Library : public testing::Test {
 protected:
  Mapped map(GstBuffer* buffer, GstCaps* caps, GstMapFlags flags, GError** error = nullptr) const {
    return {is_cuda ? gst_gpufilters_map_cuda(buffer, caps, flags, nullptr, error)
                    : gst_gpufilters_map_opencl(buffer, caps, flags, error),
            gst_gpufilters_unmap};
  }

  /// In the frame's queue. Only a read waits.
  void move_bytes(const GstGpuFiltersFrame& frame, std::vector<uint8_t>& bytes, bool to_frame) const {
    if (!is_cuda) {
      const auto& cl = gpufilters::opencl::driver();
      auto* const queue = static_cast<cl_command_queue>(frame.queue);
      auto* const memory = static_cast<cl_mem>(frame.memory);
      ASSERT_EQ(to_frame ? cl.clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, bytes.size(), bytes.data(), 0,
                                                   nullptr, nullptr)
                         : cl.clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                                                  nullptr, nullptr),
                CL_SUCCESS);
      return;
    }
#ifdef WITH_CUDA
    const auto& cuda = gpufilters::cuda::driver();
    auto* const stream = static_cast<CUstream>(frame.queue);
    const auto address = reinterpret_cast<CUdeviceptr>(frame.data[0]);
    auto* context = static_cast<CUcontext>(frame.context);
    ASSERT_EQ(cuda.cuCtxPushCurrent(context), CUDA_SUCCESS);
    EXPECT_EQ(to_frame ? cuda.cuMemcpyHtoDAsync(address, bytes.data(), bytes.size(), stream)
                       : cuda.cuMemcpyDtoHAsync(bytes.data(), address, bytes.size(), stream),
              CUDA_SUCCESS);
    if (!to_frame) cuda.cuStreamSynchronize(stream);
    cuda.cuCtxPopCurrent(&context);
#endif
  }

  /// By the layout that the mapped frame states.
  Picture read_on_device(GstSample* sample) const {
    GstBuffer* buffer = gst_sample_get_buffer(sample);
    const Mapped frame = map(buffer, gst_sample_get_caps(sample), GST_MAP_READ);
    if (!frame) throw std::runtime_error("the frame was not mapped");
    std::vector<uint8_t> bytes(gst_buffer_get_size(buffer));
    move_bytes(*frame, bytes, false);
    reference::Layout layout;
    for (guint plane = 0; plane < frame->n_planes; ++plane) {
      layout.offsets[plane] = frame->offset[plane];
      layout.strides[plane] = frame->stride[plane];
      EXPECT_EQ(frame->data[plane],
                is_cuda ? static_cast<char*>(frame->memory) + frame->offset[plane] : nullptr);
    }
    return unpack(bytes, encoding_of(gst_sample_get_caps(sample)), frame->width, frame->height, layout);
  }

  static void play_marked(Pipeline& pipeline) {
    ASSERT_TRUE(gst_gpufilters_keep_on_device(pipeline.element("out"), nullptr));
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  }

  static void set_caps(Pipeline& pipeline, const Picture& picture) {
    gst_app_src_set_caps(GST_APP_SRC(pipeline.element("in")), parse_caps(caps_of(picture)).get());
  }

  const bool is_cuda = test_device().backend == "cuda";
};

TEST_F(Library, EveryFormatGoesInAndOutWithNoTransfer) {
  const ScopedOwnMemory own_memory;
  Pipeline pipeline(between_app_elements("queue ! gpuflip video-direction=vert ! queue"));
  play_marked(pipeline);
  for (const gpufilters::Format& format : gpufilters::raw_formats()) {
    SCOPED_TRACE(format.name);
    const Picture picture = reference::scene(std::string(format.name).c_str(), 38, 22);
    set_caps(pipeline, picture);
    auto buffer = own(gst_gpufilters_acquire_buffer(pipeline.element("in"), nullptr));
    ASSERT_TRUE(buffer);
    std::vector<uint8_t> bytes = reference::pack(picture);
    move_bytes(*map(buffer.get(), parse_caps(caps_of(picture)).get(), GST_MAP_WRITE), bytes, true);
    gst_app_src_push_buffer(GST_APP_SRC(pipeline.element("in")), buffer.release());
    const auto sample = pipeline.pull();
    ASSERT_TRUE(sample);
    EXPECT_TRUE(
        same(read_on_device(sample.get()), flip(picture, picture.encoding, reference::Direction::vertical)));
  }
  EXPECT_EQ(pipeline.total("uploads"), 0);
  EXPECT_EQ(pipeline.total("downloads"), 0);
}

TEST_F(Library, AMarkedSinkGetsEvenUntouchedFramesOnTheDevice) {
  for (const char* element : {"gpuscale", "gpuhistogram post-messages=false"}) {
    Pipeline pipeline(between_app_elements(element));
    play_marked(pipeline);
    pipeline.push(sample_picture());
    EXPECT_TRUE(same(read_on_device(pipeline.pull().get()), sample_picture())) << element;
  }
}

TEST_F(Library, TheHostSeesWhatWasWrittenAndPaysForOneDownload) {
  const ScopedOwnMemory own_memory;
  Pipeline pipeline(between_app_elements("gpugray"));
  play_marked(pipeline);
  pipeline.push(sample_picture());
  const auto sample = pipeline.pull();
  std::vector<uint8_t> bytes = reference::pack(sample_picture("NV12", 1));
  move_bytes(*map(gst_sample_get_buffer(sample.get()), gst_sample_get_caps(sample.get()), GST_MAP_READWRITE),
             bytes, true);
  EXPECT_EQ(pipeline.total("downloads"), 0);
  EXPECT_TRUE(same(read_picture(sample.get()), sample_picture("NV12", 1)));
  EXPECT_EQ(pipeline.total("downloads"), 1);
}

TEST_F(Library, NoWriteReachesAFrameThatATeeShares) {
  for (const bool are_marked : {true, false}) {
    Pipeline pipeline(
        between_app_elements("gpugray ! tee name=t ! queue") +
        " t. ! queue ! appsink name=other sync=false enable-last-sample=false wait-on-eos=false");
    for (const char* sink : {"out", "other"})
      ASSERT_TRUE(!are_marked || gst_gpufilters_keep_on_device(pipeline.element(sink), nullptr));
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    pipeline.push(sample_picture());
    for (const auto& sample : {pipeline.pull(), pipeline.pull("other")}) {
      const std::string refusal = error_of([&](GError** error) {
        map(gst_sample_get_buffer(sample.get()), gst_sample_get_caps(sample.get()), GST_MAP_WRITE, error);
      });
      EXPECT_NE(refusal.find("only for reading"), std::string::npos) << are_marked;
      EXPECT_TRUE(same(read_on_device(sample.get()), reference::gray(sample_picture(), "NV12")));
    }
  }
}

TEST_F(Library, AMappedFrameOutlivesItsSampleAndItsPipeline) {
  Mapped frame(nullptr, gst_gpufilters_unmap);
  {
    Pipeline pipeline(between_app_elements("gpuflip video-direction=vert"));
    play_marked(pipeline);
    for (unsigned seed = 0; seed < 8; ++seed) {
      pipeline.push(sample_picture("RGBA", seed));
      const auto sample = pipeline.pull();
      if (seed == 0)
        frame = map(gst_sample_get_buffer(sample.get()), gst_sample_get_caps(sample.get()), GST_MAP_READ);
    }
  }
  const std::vector<uint8_t> want =
      reference::pack(flip(sample_picture("RGBA"), "RGBA", reference::Direction::vertical));
  std::vector<uint8_t> got(want.size());
  move_bytes(*frame, got, false);
  EXPECT_EQ(got, want);
}

TEST_F(Library, BuffersComeFromTheElementsLatestRun) {
  Pipeline pipeline(between_app_elements("gpuflip"));
  set_caps(pipeline, sample_picture());
  const auto allocator_now = [&] {
    EXPECT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    const auto buffer = own(gst_gpufilters_acquire_buffer(pipeline.element("in"), nullptr));
    EXPECT_TRUE(pipeline.set_state(GST_STATE_NULL));
    return own(gst_object_ref(gst_buffer_peek_memory(buffer.get(), 0)->allocator));
  };
  EXPECT_NE(allocator_now(), allocator_now());
}

TEST_F(Library, EachMistakeGetsAnErrorThatSaysWhatToDo) {
  const auto says = [](const char* words, const std::function<void(GError**)>& call) {
    const std::string text = error_of(call);
    EXPECT_NE(text.find(words), std::string::npos) << text;
  };
  Pipeline pipeline(between_app_elements("gpuflip"));
  const auto acquire = [&](GError** error) {
    own(gst_gpufilters_acquire_buffer(pipeline.element("in"), error));
  };
  says("set its caps", acquire);
  set_caps(pipeline, sample_picture());
  says("start the pipeline", acquire);
  const auto loose = own(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("appsink", nullptr))));
  says("no pipeline", [&](GError** error) { gst_gpufilters_keep_on_device(loose.get(), error); });

  play_marked(pipeline);
  const auto caps = parse_caps(caps_of(sample_picture()));
  const auto buffer = own(gst_gpufilters_acquire_buffer(pipeline.element("in"), nullptr));
  says("such as gpuscale",
       [&](GError** error) { map(buffer_of(sample_picture()).get(), caps.get(), GST_MAP_READ, error); });
  says("too short", [&](GError** error) {
    map(buffer.get(), parse_caps(caps_of(sample_picture(), "height=4000")).get(), GST_MAP_READ, error);
  });
  says("only for reading", [&](GError** error) {
    map(own(gst_buffer_copy(buffer.get())).get(), caps.get(), GST_MAP_WRITE, error);
  });
  says("set backend=", [&](GError** error) {
    gst_gpufilters_unmap(
        is_cuda ? gst_gpufilters_map_opencl(buffer.get(), caps.get(), GST_MAP_READ, error)
                : gst_gpufilters_map_cuda(buffer.get(), caps.get(), GST_MAP_READ, nullptr, error));
  });
  gst_app_src_set_caps(GST_APP_SRC(pipeline.element("in")), parse_caps("audio/x-raw").get());
  says("raw video", acquire);
}

}  // namespace
}  // namespace support
