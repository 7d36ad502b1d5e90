// gpulevels and gpudebayer.

#include "support/checks.hpp"

namespace support {
namespace {

using reference::DebayerMethod;
using reference::LevelsMethod;
using reference::noise;

/// Half of it is one value, and half the other.
Picture two_tones(int dark, int bright) {
  Picture picture("GRAY16_LE", 16, 8);
  picture.components[0] = reference::Plane::of(16, 8, [&](int x, int) { return x < 8 ? dark : bright; });
  return picture;
}

std::string ends_after(Harness& harness, const Picture& input, const std::string& fields = "") {
  harness.process(input, fields);
  return harness.get("current-black") + ".." + harness.get("current-white");
}

TEST(Levels, FollowsEachProperty) {
  const Picture input = sample_picture("P010_10LE");
  const std::pair<const char*, reference::LevelsSettings> changes[] = {
      {"clip=10", {.clip = 10}},
      {"gamma=2", {.gamma = 2, .clip = 10}},
      {"method=manual black=900", {LevelsMethod::manual, 900, -1, 2}},
      {"white=100", {LevelsMethod::manual, 900, 100, 2}},
      {"method=equalize", {.method = LevelsMethod::equalize, .clip = 10}},
      {"method=clahe tiles=2", {.method = LevelsMethod::clahe, .clip = 10, .tiles = 2}},
      {"clip-limit=30 tiles=5", {.method = LevelsMethod::clahe, .clip = 10, .clip_limit = 30, .tiles = 5}}};
  Harness harness("gpulevels");
  for (const auto& [change, settings] : changes) {
    harness.set(change);
    EXPECT_TRUE(same(harness.process(input), levels(input, input.encoding, settings))) << change;
    const auto [black, white] = ends_of(input, settings);
    EXPECT_EQ(ends_after(harness, input), std::to_string(black) + ".." + std::to_string(white)) << change;
  }
}

TEST(Levels, SmoothsItsEndsUntilAFlushOrNewCaps) {
  Harness harness("gpulevels smoothing=0.75");
  EXPECT_EQ(ends_after(harness, two_tones(1000, 2000)), "1000..2000");
  EXPECT_EQ(ends_after(harness, two_tones(1400, 6000)), "1100..3000");
  EXPECT_EQ(harness.process(two_tones(1100, 3800)).components[0](15, 0), 65535);
  EXPECT_EQ(harness.process(two_tones(1500, 3200)).components[0](0, 0), 9830);  // 300 of 1200..3200.
  harness.flush();
  EXPECT_EQ(ends_after(harness, two_tones(10, 20)), "10..20");
  EXPECT_EQ(ends_after(harness, two_tones(300, 400), "framerate=30/1"), "300..400");
}

TEST(Levels, StrongSmoothingStillArrives) {
  Harness harness("gpulevels smoothing=0.99");
  harness.process(two_tones(1000, 2000));
  for (int frame = 0; frame < 300; ++frame) harness.process(two_tones(1003, 1997));
  EXPECT_EQ(ends_after(harness, two_tones(1003, 1997)), "1003..1997");
}

TEST(Levels, TakesTheFormatsOwnEndsForAFlatFrame) {
  Harness harness("gpulevels");
  EXPECT_EQ(ends_after(harness, reference::flat("P010_10LE", 8, 8, 0xff808080)), "64..940");
}

TEST(Debayer, PrefersBgrxOrADeepFormat) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"rggb", "video/x-raw", "BGRx"},
      {"gbrg10be", "video/x-raw", "ARGB64"},
      {"bggr", "video/x-raw,format={GRAY8,I420,RGB}", "RGB"},
      {"grbg16le", "video/x-raw,format={NV12,P010_10LE}", "P010_10LE"}};
  for (const auto& [from, downstream, to] : cases) {
    const Picture input = noise(from, 37, 11);
    EXPECT_TRUE(same(Harness("gpudebayer", downstream).process(input), debayer(input, to)));
  }
}

TEST(Debayer, FollowsEachProperty) {
  const Picture input = noise("rggb12le", 38, 12);
  const std::pair<const char*, reference::DebayerSettings> changes[] = {
      {"black-level=256", {DebayerMethod::malvar, 256}},
      {"red-gain=2", {DebayerMethod::malvar, 256, 2}},
      {"blue-gain=0.5", {DebayerMethod::malvar, 256, 2, 0.5}},
      {"method=bilinear", {DebayerMethod::bilinear, 256, 2, 0.5}}};
  Harness harness("gpudebayer", "video/x-raw,format=RGB");
  for (const auto& [change, settings] : changes) {
    harness.set(change);
    EXPECT_TRUE(same(harness.process(input), debayer(input, "RGB", settings))) << change;
  }
}

TEST(Debayer, TakesTheStrideOfAVideoMetaInAnyFormat) {
  const Picture input = noise("grbg10le", 22, 6);
  const auto layout = reference::padded_layout(input.format(), 22, 6, 10, 4);
  for (const GstVideoFormat format :
       {GST_VIDEO_FORMAT_ENCODED, GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_GRAY16_LE}) {
    const std::vector<uint8_t> bytes = pack(input, layout);
    auto buffer = own(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    std::array<gsize, 4> offsets = {layout.offsets[0]};
    std::array<gint, 4> strides = {static_cast<gint>(layout.strides[0])};
    gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, format, 22, 6, 1, offsets.data(),
                                   strides.data());
    Harness harness("gpudebayer");
    harness.set_input(caps_of(input));
    const auto output = harness.process(std::move(buffer));
    EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()), debayer(input, "ARGB64")));
  }
}

TEST(Debayer, ShowsTheColourThatAStockSourceSends) {
  for (const std::string pattern : {"bggr", "gbrg", "grbg", "rggb"}) {
    Pipeline pipeline(
        "videotestsrc num-buffers=2 pattern=solid-color foreground-color=0xffe08020 ! "
        "video/x-bayer,width=34,height=6,format=" +
        pattern + " ! gpudebayer ! " + kAppSink);
    ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
    EXPECT_TRUE(same(pipeline.pull_all().at(1), reference::flat("BGRx", 34, 6, 0xffe08020))) << pattern;
  }
}

TEST(Debayer, NamesAFrameUnderTwoByTwo) {
  for (const auto& [width, height] : {std::pair(1, 8), std::pair(8, 1)}) {
    Harness harness("gpudebayer");
    EXPECT_NE(harness.push(noise("rggb", width, height)), GST_FLOW_OK);
    EXPECT_TRUE(one_says(harness.take_errors(), "at least 2x2"));
  }
}

TEST(Cameras, AShortBufferIsNamedAndTheNextOneWorks) {
  for (const auto& [element, format] : {std::pair("gpudebayer", "rggb12le"), std::pair("gpulevels", "v210"),
                                        std::pair("gpuscale", "RGB16")}) {
    const Picture input = noise(format, 22, 6);
    Harness harness(element, "video/x-raw,format=RGB");
    harness.set_input(caps_of(input));
    auto buffer = buffer_of(input);
    gst_buffer_set_size(buffer.get(), static_cast<gssize>(gst_buffer_get_size(buffer.get())) - 1);
    EXPECT_EQ(harness.push(std::move(buffer)), GST_FLOW_ERROR);
    EXPECT_TRUE(one_says(harness.take_errors(), "too short")) << element;
    EXPECT_EQ(harness.push(input), GST_FLOW_OK);
  }
}

}  // namespace
}  // namespace support
