// Frames as they really come: formats, colorimetry, memory layouts and sizes, good and bad.

#include "seam.hpp"
#include "support/checks.hpp"

namespace support {
namespace {

using reference::Matrix;
using reference::Range;

// One of each way that samples can lie in memory.
constexpr const char* kLayouts[] = {"GRAY8", "RGB", "BGRA", "I420", "NV12", "YUY2", "A420", "P010_10LE"};

reference::Layout padded(const Picture& picture, int row_padding, int plane_gap = 0) {
  return reference::padded_layout(picture.format(), picture.width, picture.height, row_padding, plane_gap);
}

std::string only(const std::string& format) { return "video/x-raw,format=" + format; }

void add_crop(GstBuffer* buffer, const reference::Rectangle& part) {
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer);
  crop->x = part.x;
  crop->y = part.y;
  crop->width = part.width;
  crop->height = part.height;
}

class Formats : public ElementTest {};
FOR_EVERY_ELEMENT(Formats);

TEST_P(Formats, AreKeptWhenDownstreamTakesAny) {
  Harness harness(filter().description());
  for (const reference::Format& format : reference::formats()) {
    const Picture input = sample_picture(format.name);
    const Picture output = harness.process(input);
    EXPECT_EQ(output.encoding, input.encoding) << output;
    EXPECT_TRUE(filtered(harness, input, output));
  }
}

TEST_P(Formats, AreKeptWhenDownstreamListsOthersFirst) {
  Harness harness(filter().description(), only("{BGRx,GRAY8,NV12}"));
  EXPECT_EQ(harness.process(sample_picture("NV12")).format().name, "NV12");
}

TEST_P(Formats, LoseLeastWhenTheyCannotBeKept) {
  Harness harness(filter().description(), only("{GRAY8,I420,BGRx,BGRA}"));
  EXPECT_EQ(harness.process(sample_picture("RGBA")).format().name, "BGRA");
  EXPECT_EQ(harness.process(sample_picture("NV12")).format().name, "I420");
}

TEST_P(Formats, AreConvertedToWhateverDownstreamTakes) {
  const auto& formats = reference::formats();
  for (size_t i = 0; i < formats.size(); ++i) {
    Harness harness(filter().description(), only(formats[i].name));
    for (const std::string& from : {std::string("YUY2"), formats[(i + 10) % formats.size()].name}) {
      EXPECT_TRUE(filters(harness, sample_picture(from)));
      EXPECT_EQ(field_of(harness.output_caps().get(), "format"), formats[i].name);
    }
  }
}

TEST_P(Formats, HaveOpaqueFillerBytesAndZeroPadding) {
  for (const char* format : {"BGRx", "RGB", "I420", "NV12", "YUY2"}) {
    Harness harness(filter().description(), only(format));
    const Picture input = reference::noise("Y444", 13, 7);
    for (int frame = 0; frame < 3; ++frame) {
      const auto output = harness.process(harness.pooled(input));
      EXPECT_EQ(bytes_of(output.get()),
                reference::pack(read_picture(output.get(), harness.output_caps().get())))
          << format;
      gst_buffer_memset(output.get(), 0, 0x5a, gst_buffer_get_size(output.get()));  // The pool reuses it.
    }
  }
}

TEST_P(Formats, FollowTheRangeAndMatrixInTheCaps) {
  const std::tuple<const char*, int, Range, Matrix> cases[] = {
      {"bt709", 48, Range::limited, Matrix::bt709},
      {"bt2020", 48, Range::limited, Matrix::bt2020},
      {"smpte240m", 48, Range::limited, Matrix::smpte240m},
      {"2:2:0:0", 48, Range::limited, Matrix::fcc},
      {"1:4:0:0", 48, Range::full, Matrix::bt601},
      {"1:0:0:0", 48, Range::full, Matrix::bt601},
      {"1:0:0:0", 578, Range::full, Matrix::bt709},
      {"0:3:0:0", 48, Range::limited, Matrix::bt709},
      {"2:4:5:1", 720, Range::limited, Matrix::bt601},
      {"", 576, Range::limited, Matrix::bt601},
      {"", 578, Range::limited, Matrix::bt709}};
  for (const char* downstream : {"BGRx", "NV12", "I420"}) {
    Harness harness(filter().description(), only(downstream));
    for (const auto& [colorimetry, height, range, matrix] : cases) {
      SCOPED_TRACE(std::string(colorimetry) + " to " + downstream);
      const Picture input = reference::scene({"I420", range, matrix}, 16, height);
      harness.set_input(only("I420,chroma-site=jpeg,width=16,framerate=25/1,height=") +
                        std::to_string(height) + (*colorimetry != '\0' ? ",colorimetry=(string)" : "") +
                        colorimetry);
      EXPECT_TRUE(filters(harness, buffer_of(input), input));
      const Encoding want = downstream == std::string("BGRx") ? "BGRx" : Encoding(downstream, range, matrix);
      EXPECT_EQ(to_string(encoding_of(harness.output_caps().get())), to_string(want));
    }
  }
}

TEST_P(Formats, TakeTheDefaultColorimetryOfTheirFamily) {
  const auto result = [](const char* from, const char* to, int height) {
    Harness harness(filter().description(), only(to));
    EXPECT_TRUE(filters(harness, reference::scene(from, 16, height)));
    return to_string(encoding_of(harness.output_caps().get()));
  };
  EXPECT_EQ(result("RGB", "I420", 576), "I420 limited bt601");
  EXPECT_EQ(result("GRAY8", "I420", 578), "I420 limited bt709");
  EXPECT_EQ(result("I420", "GRAY8", 48), to_string(Encoding("GRAY8", Range::full)));
}

TEST_P(Formats, TakeTheColorimetryThatDownstreamInsistsOn) {
  Harness harness(filter().description(), only("NV12,colorimetry=1:3:5:1"));
  EXPECT_TRUE(filters(harness, sample_picture({"NV12", Range::limited, Matrix::fcc})));
  EXPECT_EQ(to_string(encoding_of(harness.output_caps().get())), "NV12 full bt709");
}

TEST_P(Formats, KeepTheirHighDynamicRangeCaps) {
  const Picture input = sample_picture({"P010_10LE", Range::limited, Matrix::bt2020});
  for (const char* format : {"P010_10LE", "I420_10LE", "ARGB64"}) {
    Harness harness(filter().description(), only(format));
    const Picture output =
        harness.process(input, "colorimetry=bt2100-pq,content-light-level=(string)1000:400");
    EXPECT_TRUE(filtered(harness, input, output));
    const auto caps = harness.output_caps();
    EXPECT_EQ(field_of(caps.get(), "colorimetry"),
              format == std::string("ARGB64") ? "1:1:14:7" : "bt2100-pq");
    EXPECT_EQ(field_of(caps.get(), "content-light-level"), "1000:400");
  }
}

TEST_P(Formats, KeepRateAspectAndInterlacing) {
  Harness harness(filter().element);
  harness.process(sample_picture(),
                  "framerate=30000/1001,pixel-aspect-ratio=10/11,interlace-mode=interleaved,"
                  "field-order=bottom-field-first");
  const auto caps = harness.output_caps();
  EXPECT_EQ(field_of(caps.get(), "framerate"), "30000/1001");
  EXPECT_EQ(field_of(caps.get(), "pixel-aspect-ratio"), "10/11");
  EXPECT_EQ(field_of(caps.get(), "interlace-mode"), "interleaved");
  EXPECT_EQ(field_of(caps.get(), "field-order"), "bottom-field-first");
}

TEST_P(Formats, ExcludeAlternateFields) {
  Harness harness(filter().description());
  const std::string fields = ",format=NV12,width=64,height=48,interlace-mode=alternate";
  for (const char* media : {"video/x-raw", "video/x-raw(format:Interlaced)"}) {
    EXPECT_FALSE(gst_pad_peer_query_accept_caps(harness.raw()->srcpad, parse_caps(media + fields).get()))
        << media;
  }
}

TEST_P(Formats, AreNeverScaled) {
  Harness harness(filter().description(), "video/x-raw,width=32,height=24");
  EXPECT_EQ(harness.push(sample_picture()), GST_FLOW_NOT_NEGOTIATED);
  harness.take_warnings();
}

TEST_P(Formats, MayChangeOnEitherSideMidStream) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, reference::scene("NV12", 64, 48)));
  EXPECT_TRUE(filters(harness, reference::scene("NV12", 320, 200)));
  harness.set_downstream(only("BGRx"));
  EXPECT_TRUE(filters(harness, reference::scene("NV12", 320, 200, 1)));
  EXPECT_EQ(field_of(harness.output_caps().get(), "format"), "BGRx");
  EXPECT_TRUE(filters(harness, reference::scene("BGRx", 33, 17)));
  harness.set_input(caps_of(reference::scene("YUY2", 100, 100)));  // No frame comes under these caps.
  EXPECT_TRUE(filters(harness, reference::scene("GRAY8", 17, 33)));
}

class Layouts : public ElementTest {
 protected:
  // Sends each kind of frame in the buffer that `lay_out` makes for it, to a sink that reads no meta.
  static void expect_filtered(const std::function<Owned<GstBuffer>(const Picture&)>& lay_out) {
    Harness harness(filter().description());
    for (const char* format : kLayouts) {
      const Picture input = reference::scene(format, 50, 30);
      harness.set_input(caps_of(input));
      EXPECT_TRUE(filters(harness, lay_out(input), input));
    }
  }
};
FOR_EVERY_ELEMENT(Layouts);

TEST_P(Layouts, PaddedRowsAndPlanes) {
  expect_filtered([](const Picture& input) { return buffer_of(input, padded(input, 28, 128)); });
}

TEST_P(Layouts, OddStridesAndOffsets) {
  expect_filtered([](const Picture& input) { return buffer_of(input, padded(input, 3, 1)); });
}

TEST_P(Layouts, NoPaddingAfterTheLastRow) {
  expect_filtered([](const Picture& input) {
    auto buffer = buffer_of(input, padded(input, 28));
    gst_buffer_set_size(buffer.get(), static_cast<gssize>(gst_buffer_get_size(buffer.get())) - 28);
    return buffer;
  });
}

TEST_P(Layouts, StartThatIsNotAligned) {
  expect_filtered([](const Picture& input) {
    const std::vector<uint8_t> bytes = reference::pack(input);
    GstAllocationParams params{};
    params.align = 63;
    params.prefix = 1;
    auto buffer = own(gst_buffer_new_allocate(nullptr, bytes.size(), &params));
    gst_buffer_fill(buffer.get(), 0, bytes.data(), bytes.size());
    return buffer;
  });
}

TEST_P(Layouts, BottomUpRows) {
  expect_filtered([](const Picture& input) {
    reference::Layout layout = padded(input, 4);
    for (int plane = 0; plane < input.format().planes(); ++plane) {
      layout.offsets[plane] += (row_count(input.format(), plane, input.height) - 1) * layout.strides[plane];
      layout.strides[plane] *= -1;
    }
    return buffer_of(input, layout);
  });
}

TEST_P(Layouts, PlanesInSeparateMemories) {
  expect_filtered([](const Picture& input) {
    const reference::Layout layout = padded(input, 12);
    auto buffer = buffer_of(input, layout);
    const auto whole = own(gst_buffer_get_memory(buffer.get(), 0));
    gst_buffer_remove_all_memory(buffer.get());
    for (int plane = 0; plane < input.format().planes(); ++plane) {
      const gssize size = layout.strides[plane] * row_count(input.format(), plane, input.height);
      gst_buffer_append_memory(buffer.get(), gst_memory_copy(whole.get(), layout.offsets[plane], size));
    }
    return buffer;
  });
}

TEST_P(Layouts, FrameCutIntoMemoriesMidRow) {
  expect_filtered([](const Picture& input) {
    const std::vector<uint8_t> bytes = reference::pack(input);
    return own(gst_buffer_append(gst_buffer_new_memdup(bytes.data(), 1001),
                                 gst_buffer_new_memdup(&bytes[1001], bytes.size() - 1001)));
  });
}

TEST_P(Layouts, StrideThatChangesUnderTheSameCaps) {
  Harness harness(filter().description());
  const Picture input = sample_picture();
  harness.set_input(caps_of(input));
  for (const int padding : {0, 448, 2}) {
    EXPECT_TRUE(filters(harness, buffer_of(input, padded(input, padding)), input)) << padding;
  }
}

TEST_P(Layouts, CodedSizeWithACrop) {
  const std::tuple<const char*, reference::Size, reference::Rectangle> cases[] = {
      {"NV12", {96, 1088}, {0, 0, 96, 1080}}, {"I420", {64, 48}, {6, 4, 41, 31}},
      {"YUY2", {64, 48}, {2, 3, 40, 30}},     {"RGB", {64, 48}, {5, 3, 40, 30}},
      {"NV12", {64, 48}, {5, 3, 40, 30}},     {"YUY2", {64, 48}, {5, 3, 40, 30}}};
  Harness harness(filter().description());
  for (const auto& [format, size, part] : cases) {
    SCOPED_TRACE("crop at " + std::to_string(part.x));
    const Picture coded = reference::scene(format, size.width, size.height);
    const Picture shown = reference::crop(coded, part);
    harness.set_input(caps_of(shown));
    auto buffer = buffer_of(coded, padded(coded, 0));
    add_crop(buffer.get(), part);
    EXPECT_TRUE(filters(harness, std::move(buffer), shown));
  }
}

TEST_P(Layouts, CropThatMovesWaitsForNoCompiler) {
  const seam::Watch driver;
  Harness harness(filter().description());
  const Picture whole = sample_picture("Y444");
  const auto pan_to = [&](int left) {
    const reference::Rectangle part{left, 0, 56, 40};
    const Picture shown = reference::crop(whole, part);
    harness.set_input(caps_of(shown));
    auto buffer = buffer_of(whole, padded(whole, 0));
    add_crop(buffer.get(), part);
    EXPECT_TRUE(filters(harness, std::move(buffer), shown)) << left;
  };
  pan_to(0);
  const auto kernels = driver.launched_kernels();
  const int built = driver.calls(seam::Purpose::compile);
  for (int left = 1; left <= 4; ++left) pan_to(left);
  EXPECT_EQ(driver.launched_kernels(), kernels);
  EXPECT_EQ(driver.calls(seam::Purpose::compile), built);
}

TEST_P(Layouts, VideoMetaLargerThanTheCaps) {
  Harness harness(filter().description());
  const Picture coded = sample_picture();
  const Picture shown = reference::crop(coded, {0, 0, 60, 40});
  harness.set_input(caps_of(shown));
  EXPECT_TRUE(filters(harness, buffer_of(coded, padded(coded, 0)), shown));
}

TEST_P(Layouts, CroppedByVideocrop) {
  REQUIRE_ELEMENTS("videocrop");
  Harness harness("videocrop left=8 top=6 right=4 bottom=2 ! " + filter().description());
  gst_harness_add_propose_allocation_meta(harness.raw(), GST_VIDEO_META_API_TYPE, nullptr);
  gst_harness_add_propose_allocation_meta(harness.raw(), GST_VIDEO_CROP_META_API_TYPE, nullptr);
  const Picture input = sample_picture("I420");
  EXPECT_TRUE(filtered(harness, reference::crop(input, {8, 6, 52, 40}), harness.process(input)));
}

TEST_P(Layouts, OddTinyAndExtremeSizes) {
  Harness harness(filter().description());
  for (const char* format : {"I420", "YUY2", "RGB"}) {
    for (const reference::Size size : {reference::Size{1, 1}, {3, 5}, {33, 17}, {1, 16384}, {16384, 1}}) {
      EXPECT_TRUE(filters(harness, reference::noise(format, size.width, size.height)));
    }
  }
}

class BadInput : public ElementTest {
 protected:
  // The damaged frame must give one error, and no output.
  static void expect_error(const std::string& words,
                           const std::function<Owned<GstBuffer>(const Picture&)>& damage) {
    Harness harness(filter().description());
    const Picture input = sample_picture();
    EXPECT_TRUE(filters(harness, input));
    EXPECT_EQ(harness.push(damage(input)), GST_FLOW_ERROR);
    EXPECT_TRUE(one_says(harness.take_errors(), words));
    EXPECT_EQ(gst_harness_buffers_in_queue(harness.raw()), 0);
  }
};
FOR_EVERY_ELEMENT(BadInput);

TEST_P(BadInput, ShortBuffer) {
  for (const gssize size : {0, 100, 64 * 48 * 3 / 2 - 1}) {
    for (const bool has_meta : {false, true}) {
      expect_error("short", [&](const Picture& input) {
        auto buffer = has_meta ? buffer_of(input, padded(input, 0)) : buffer_of(input);
        gst_buffer_set_size(buffer.get(), size);
        return buffer;
      });
    }
  }
}

TEST_P(BadInput, MetaThatReachesOutsideTheBuffer) {
  const std::function<void(GstVideoMeta&)> lies[] = {
      [](GstVideoMeta& meta) { meta.stride[0] = INT32_MAX; },
      [](GstVideoMeta& meta) { meta.stride[0] = -64; },
      [](GstVideoMeta& meta) { meta.offset[1] = SIZE_MAX - 8; }, [](GstVideoMeta& meta) { meta.height = 40; },
      [](GstVideoMeta& meta) { meta.format = GST_VIDEO_FORMAT_RGBA; }};
  for (const auto& lie : lies) {
    expect_error("", [&](const Picture& input) {
      auto buffer = buffer_of(input, padded(input, 0));
      lie(*gst_buffer_get_video_meta(buffer.get()));
      return buffer;
    });
  }
}

TEST_P(BadInput, CropThatReachesOutsideTheFrame) {
  for (const int x : {2, -2}) {
    expect_error("crop", [&](const Picture& input) {
      auto buffer = buffer_of(input, padded(input, 0, 64));
      add_crop(buffer.get(), {x, 0, input.width, input.height});
      return buffer;
    });
  }
}

TEST_P(BadInput, FrameAboveTheSizeLimit) {
  for (const reference::Size size : {reference::Size{16385, 2}, {2, 16385}}) {
    Pipeline pipeline(between_app_elements(filter().description()));
    EXPECT_TRUE(pipeline.run({Picture("GRAY8", size.width, size.height)}).empty());
    EXPECT_TRUE(one_says(pipeline.take_errors(), "16384"));
  }
}

TEST_P(BadInput, FailsOnlyItselfAndIsReportedAgainAfterAGoodFrameOrAFlush) {
  Harness harness(filter().description());
  harness.set_input(caps_of(sample_picture()));
  const auto expect_one_error = [&] {
    for (int frame = 0; frame < 2; ++frame)
      EXPECT_EQ(harness.push(own(gst_buffer_new_allocate(nullptr, 10, nullptr))), GST_FLOW_ERROR);
    EXPECT_TRUE(one_says(harness.take_errors(), "too short"));
  };
  expect_one_error();
  harness.flush();
  expect_one_error();
  harness.flush();
  EXPECT_TRUE(filters(harness, sample_picture()));
  expect_one_error();
  EXPECT_TRUE(filters(harness, sample_picture()));
  expect_one_error();
}

}  // namespace
}  // namespace support
