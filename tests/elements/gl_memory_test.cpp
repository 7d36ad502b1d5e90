// GStreamer's GLMemory on either pad: directly where CUDA and GL share a GPU, and otherwise through the host.
#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

#include "memory/gl/pixel_buffer.hpp"
#include "support/checks.hpp"
#include "video/format.hpp"

namespace support {
namespace {

const std::string kGlCaps = "video/x-raw(memory:GLMemory)";
const std::string kUpload = "glupload name=upload ! " + kGlCaps + " ! ";
const std::string kDownload = " ! " + kGlCaps + " ! gldownload ! video/x-raw";

bool names_gl(const GstCaps* caps) {
  return gst_caps_features_contains(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_MEMORY_GL_MEMORY);
}

GstGLContext* context_of(GstBuffer* buffer) {
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  return gst_is_gl_memory(memory) ? GST_GL_BASE_MEMORY_CAST(memory)->context : nullptr;
}

/// A display with one context, as an application would have. Making one for each pipeline takes long.
class Application {
 public:
  Application() {
    GstGLContext* made = nullptr;
    if (!gst_gl_display_create_context(display.get(), nullptr, &made, nullptr)) {
      own(made);
      return;
    }
    context = own(made);
    gst_gl_display_add_context(display.get(), made);
    const auto ask = [](GstGLContext* current, gpointer vendor) {
      *static_cast<std::string*>(vendor) =
          reinterpret_cast<const char*>(current->gl_vtable->GetString(GL_VENDOR));
    };
    gst_gl_context_thread_add(made, ask, &vendor);
  }

  void give_to(Rig& rig) const {
    const auto given = own(gst_context_new(GST_GL_DISPLAY_CONTEXT_TYPE, TRUE));
    gst_context_set_gl_display(given.get(), display.get());
    gst_element_set_context(rig.bin(), given.get());
  }

  Owned<GstGLDisplay> display = own(gst_gl_display_new());
  Owned<GstGLContext> context;
  std::string vendor;
};

class GlMemory : public ElementTest {
 protected:
  void SetUp() override {
    REQUIRE_ELEMENTS("glupload gldownload glcolorconvert");
    if (!application.context) GTEST_SKIP() << "There is no GL context";
  }

  [[nodiscard]] bool is_direct() const {
    return test_device().backend == "cuda" && application.vendor.starts_with("NVIDIA");
  }

  const Application application;
};

using EachElementWithGl = GlMemory;
FOR_EVERY_ELEMENT(EachElementWithGl);

TEST_P(EachElementWithGl, TakesItOnEitherPadAndFollowsNewCaps) {
  const std::vector<Picture> inputs = {reference::scene("RGBA", 64, 48), reference::scene("RGBA", 64, 48, 1),
                                       reference::scene("NV12", 130, 66), reference::scene("GRAY8", 33, 17)};
  for (const auto& [gl_in, gl_out] : {std::pair(true, true), {true, false}, {false, true}}) {
    const std::string elements =
        (gl_in ? kUpload : "") + filter().description() + (gl_out ? kDownload : " ! video/x-raw");
    SCOPED_TRACE(elements);
    Pipeline pipeline(between_app_elements(elements));
    application.give_to(pipeline);
    const std::vector<Picture> outputs = pipeline.run(inputs);
    ASSERT_EQ(outputs.size(), inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) EXPECT_TRUE(filtered(pipeline, inputs[i], outputs[i])) << i;
    if (is_direct()) {
      EXPECT_EQ(pipeline.total("uploads"), gl_in ? 0 : inputs.size());
      EXPECT_EQ(pipeline.total("downloads"), gl_out ? 0 : inputs.size());
    }
  }
}

TEST_F(GlMemory, EveryFormatOfGlsKeepsItsBytesBothWays) {
  const auto theirs = parse_caps(GST_VIDEO_CAPS_MAKE(GST_GL_MEMORY_VIDEO_FORMATS_STR));
  int tried = 0;
  for (const gpufilters::Format& format : gpufilters::raw_formats()) {
    const std::string name(format.name);
    if (!gst_caps_can_intersect(parse_caps("video/x-raw,format=" + name).get(), theirs.get())) continue;
    SCOPED_TRACE(name);
    for (const bool by_glupload : {true, false}) {
      // glupload misplaces the planes of an odd height, unless the buffer has a video meta.
      const Picture picture = reference::scene(name.c_str(), 38, by_glupload ? 22 : 21);
      Pipeline pipeline(between_app_elements((by_glupload ? kUpload : "gpuscale ! " + kGlCaps + " ! ") +
                                             "gpuflip video-direction=vert" + kDownload));
      application.give_to(pipeline);
      const std::vector<Picture> outputs = pipeline.run({picture});
      ASSERT_EQ(outputs.size(), 1);
      EXPECT_TRUE(same(outputs[0], flip(picture, picture.encoding, reference::Direction::vertical)));
      if (is_direct()) {
        EXPECT_EQ(pipeline.total("uploads") + pipeline.total("downloads"), by_glupload ? 0 : 1);
      }
    }
    ++tried;
  }
  EXPECT_GT(tried, 30);
}

/// As an element before ours may leave them.
class PaddedTextures : public GlMemory {
 protected:
  static constexpr int kWidth = 37;
  static constexpr int kHeight = 21;
  static constexpr int kStride = 192;
  static constexpr std::array kFormats = {"RGB", "BGR", "RGB16", "RGBA", "GRAY8"};

  static Owned<GstBuffer> padded(const Picture& picture) {
    const int padding = kStride - row_bytes(picture.format(), 0, picture.width);
    return buffer_of(picture, padded_layout(picture.format(), picture.width, picture.height, padding));
  }

  /// Calls `action` on the context's thread, with a texture that holds the picture.
  void with_texture(const Picture& picture, const std::function<void(GstGLMemory*)>& action) const {
    Harness harness("glupload", kGlCaps);
    application.give_to(harness);
    harness.set_input(caps_of(picture));
    const auto frame = harness.process(padded(picture));
    GstMemory* memory = gst_buffer_peek_memory(frame.get(), 0);
    ASSERT_TRUE(gst_is_gl_memory(memory));
    ASSERT_EQ(GST_GL_MEMORY_CAST(memory)->info.stride[0], kStride);
    GstMapInfo map;
    ASSERT_TRUE(gst_memory_map(memory, &map, static_cast<GstMapFlags>(GST_MAP_READ | GST_MAP_GL)));
    gpufilters::in_gl_thread(context_of(frame.get()), [&] { action(GST_GL_MEMORY_CAST(memory)); });
    gst_memory_unmap(memory, &map);
  }

  /// What CUDA would find in the buffer. The default layout has rows of whole words too.
  static Picture content_of(const gpufilters::PixelBuffer& buffer, const GstGLFuncs& gl,
                            const Encoding& encoding) {
    const size_t size = default_layout(*encoding.format, kWidth, kHeight).size;
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer.name());
    const auto* bytes =
        static_cast<const uint8_t*>(gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, size, GL_MAP_READ_BIT));
    if (bytes == nullptr) throw std::runtime_error("cannot map a pixel buffer");
    Picture picture = unpack(std::span(bytes, size), encoding, kWidth, kHeight);
    gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    return picture;
  }
};

TEST_F(PaddedTextures, KeepTheirBytesThroughAnElement) {
  for (const char* format : kFormats) {
    SCOPED_TRACE(format);
    Harness harness(kUpload + "gpuflip video-direction=vert");
    application.give_to(harness);
    const Picture picture = reference::noise(format, kWidth, kHeight);
    harness.set_input(caps_of(picture));
    const auto output = harness.process(padded(picture));
    EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()),
                     flip(picture, picture.encoding, reference::Direction::vertical)));
    if (is_direct()) {
      EXPECT_EQ(harness.total("uploads"), 0);
    }
  }
}

TEST_F(PaddedTextures, CrossAPixelBufferInRowsOfWholeWordsWhateverTheContextWasLeftWith) {
  for (const char* format : kFormats) {
    SCOPED_TRACE(format);
    const Picture picture = reference::noise(format, kWidth, kHeight);
    with_texture(picture, [&](GstGLMemory* texture) {
      const GstGLFuncs& gl = *texture->mem.context->gl_vtable;
      const gpufilters::PixelBuffer buffer(texture);
      gl.PixelStorei(GL_PACK_ROW_LENGTH, 50);
      gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
      const bool has_read = buffer.read_texture();
      // GLES need not read three channels.
      if (!has_read && gst_gl_context_get_gl_api(texture->mem.context) == GST_GL_API_GLES2 &&
          gpufilters::Texels(texture).format == GST_GL_RGB)
        return;
      ASSERT_TRUE(has_read);
      EXPECT_TRUE(same(content_of(buffer, gl, picture.encoding), picture));

      const Picture other = reference::scene(format, kWidth, kHeight);
      const std::vector<uint8_t> bytes = pack(other);
      gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
      gl.BufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, bytes.size(), bytes.data());
      gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 50);
      gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
      buffer.write_texture();
      const gpufilters::PixelBuffer second(texture);
      ASSERT_TRUE(second.read_texture());
      EXPECT_TRUE(same(content_of(second, gl, other.encoding), other));
    });
  }
}

TEST_F(PaddedTextures, AReadFailsOnItsOwnGlErrorOnly) {
  with_texture(reference::noise("RGBA", kWidth, kHeight), [](GstGLMemory* texture) {
    const GstGLFuncs& gl = *texture->mem.context->gl_vtable;
    const gpufilters::PixelBuffer buffer(texture);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 3);  // An error of someone else's.
    EXPECT_TRUE(buffer.read_texture());
    gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer.name());
    gl.BufferData(GL_PIXEL_PACK_BUFFER, 4, nullptr, GL_STREAM_COPY);
    EXPECT_FALSE(buffer.read_texture());
  });
}

TEST_F(GlMemory, AThousandChangingFramesStayInOrderWithShadersOnBothSides) {
  const std::string shader = "glcolorconvert ! " + kGlCaps + ",format=";
  const std::string source = "gltestsrc pattern=snow num-buffers=1000 ! " + kGlCaps +
                             ",width=" + (is_direct() ? "960,height=540" : "64,height=48") +
                             " ! tee name=both ! queue ! ";
  Pipeline pipeline(
      source + shader + "BGRA ! queue max-size-buffers=1 ! gpuflip ! " + kGlCaps +
      " ! queue max-size-buffers=1 ! " + shader + "RGBA ! gldownload ! video/x-raw ! " + kAppSink +
      " max-buffers=2 both. ! queue ! gldownload ! video/x-raw ! videoflip video-direction=horiz ! "
      "appsink name=plain sync=false max-buffers=2 wait-on-eos=false");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  std::vector<uint8_t> before;
  for (int i = 0; i < 1000; ++i) {
    const std::vector<uint8_t> got = bytes_of(gst_sample_get_buffer(pipeline.pull().get()));
    ASSERT_TRUE(got == bytes_of(gst_sample_get_buffer(pipeline.pull("plain").get()))) << i;
    ASSERT_FALSE(got == std::exchange(before, got)) << i;
  }
  const int crossings = test_device().has_own_memory && !is_direct() ? 1000 : 0;
  EXPECT_EQ(pipeline.total("uploads"), crossings);
  EXPECT_EQ(pipeline.total("downloads"), crossings);
}

TEST_F(GlMemory, TexturesThatAreSpecifiedAgainForEachFrameAreReadAnew) {
  for (const char* format : {"I420", "NV12", "YUY2"}) {  // glcolorconvert copies these into its textures.
    const std::string source = "gltestsrc pattern=snow num-buffers=30 ! glcolorconvert ! " + kGlCaps +
                               ",width=64,height=48,format=" + format;
    Pipeline pipeline(source + " ! gpuflip ! video/x-raw ! " + kAppSink + " max-buffers=1 " + source +
                      " ! gldownload ! video/x-raw ! gpuflip ! appsink name=plain sync=false max-buffers=1");
    application.give_to(pipeline);
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    for (int i = 0; i < 30; ++i) {
      ASSERT_TRUE(same(read_picture(pipeline.pull().get()), read_picture(pipeline.pull("plain").get())))
          << format << ", frame " << i;
    }
  }
}

TEST_F(GlMemory, IsPreferredOnlyWhereItIsDirectAndNeverChangesTheFormat) {
  const auto output_for = [&](const std::string& downstream) {
    Harness harness("gpugray", downstream);
    application.give_to(harness);
    EXPECT_TRUE(same(harness.process(sample_picture()), gray(sample_picture(), "NV12"))) << downstream;
    return names_gl(harness.output_caps().get());
  };
  EXPECT_TRUE(output_for(kGlCaps));
  EXPECT_EQ(output_for(kGlCaps + "; video/x-raw"), is_direct());
  EXPECT_FALSE(output_for(kGlCaps + ",format=RGBA; video/x-raw,format=NV12"));
  EXPECT_FALSE(output_for("video/x-raw; " + kGlCaps));
  EXPECT_FALSE(output_for("ANY"));
}

TEST_F(GlMemory, IsInTheApplicationsContextWithOneSyncMetaAndOutlivesThePipeline) {
  Owned<GstSample> sample;
  {
    Pipeline pipeline(between_app_elements(kUpload + "gpugray ! " + kGlCaps));
    application.give_to(pipeline);
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    for (int i = 0; i < 6; ++i) {
      pipeline.push(sample_picture());
      sample = pipeline.pull();
    }
  }
  GstBuffer* buffer = gst_sample_get_buffer(sample.get());
  EXPECT_EQ(context_of(buffer), application.context.get());
  EXPECT_EQ(gst_buffer_get_n_meta(buffer, GST_GL_SYNC_META_API_TYPE), 1);
  EXPECT_TRUE(same(read_picture(sample.get()), gray(sample_picture(), "NV12")));
}

TEST_F(GlMemory, MakesADisplayAndAContextThatGoWithTheLastFrame) {
  Owned<GstSample> sample;
  {
    Pipeline pipeline(between_app_elements("gpugray ! " + kGlCaps));
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    pipeline.push(sample_picture());
    sample = pipeline.pull();
  }
  gpointer context = context_of(gst_sample_get_buffer(sample.get()));
  ASSERT_NE(context, nullptr);
  g_object_add_weak_pointer(G_OBJECT(context), &context);
  EXPECT_TRUE(same(read_picture(sample.get()), gray(sample_picture(), "NV12")));
  sample.reset();
  EXPECT_EQ(context, nullptr);
}

TEST_F(GlMemory, FromOtherContextsIsNeverMisreadAndLeavesNoTraceInSystemMemory) {
  Harness harness("gpugray");
  {
    Harness first("gpuscale", kGlCaps);
    Harness second("gpuscale", kGlCaps);
    for (unsigned i = 0; i < 6; ++i) {
      Harness& source = i % 3 == 2 ? second : first;
      ASSERT_EQ(source.push(sample_picture("NV12", i)), GST_FLOW_OK);
      harness.set_input(take_text(gst_caps_to_string(source.output_caps().get())));
      ASSERT_EQ(harness.push(source.pull()), GST_FLOW_OK);
    }
  }
  EXPECT_EQ(field_of(harness.output_caps().get(), "texture-target"), "");
  for (unsigned i = 0; i < 6; ++i) {
    const auto buffer = harness.pull();
    EXPECT_EQ(gst_buffer_get_gl_sync_meta(buffer.get()), nullptr);
    EXPECT_TRUE(same(read_picture(buffer.get(), harness.output_caps().get()),
                     gray(sample_picture("NV12", i), "NV12")));
  }
}

TEST_F(GlMemory, CapsOnOrdinaryMemoryAreNotBelieved) {
  Harness harness("gpugray");
  harness.set_input(kGlCaps +
                    caps_of(sample_picture(), "texture-target=2D").substr(std::string("video/x-raw").size()));
  ASSERT_EQ(harness.push(buffer_of(sample_picture())), GST_FLOW_OK);
  EXPECT_TRUE(same(harness.pull_picture(), gray(sample_picture(), "NV12")));
}

TEST_F(GlMemory, WithNoContextToBeHadItIsAnErrorOnlyWhereNothingElseIsTaken) {
  const ScopedVariable platform("GST_GL_PLATFORM", "wgl");
  Harness either("gpugray", kGlCaps + "; video/x-raw");
  EXPECT_TRUE(same(either.process(sample_picture()), gray(sample_picture(), "NV12")));
  Harness only("gpugray", kGlCaps);
  EXPECT_NE(only.push(sample_picture()), GST_FLOW_OK);
  EXPECT_TRUE(one_says(only.take_errors(), "No GL context could be made"));
  only.take_warnings();
}

}  // namespace
}  // namespace support
