// Deep and bit-packed formats, judged by GStreamer's own unpacking and by plain arithmetic; and the choice
// among formats.

#include "support/checks.hpp"

namespace support {
namespace {

using reference::noise;

std::string only(const std::string& format) { return "video/x-raw,format=" + format; }

TEST(Depth, TheReferenceLaysFramesOutAsGStreamerDoes) {
  for (const reference::Format& format : reference::formats()) {
    const Picture picture = noise(format.name, 50, 7);
    const auto buffer = buffer_of(picture);
    GstVideoInfo info;
    gst_video_info_set_format(&info, gst_video_format_from_string(format.name.c_str()), 50, 7);
    ASSERT_EQ(gst_buffer_get_size(buffer.get()), info.size) << picture;

    GstVideoFrame frame;
    ASSERT_TRUE(gst_video_frame_map(&frame, &info, buffer.get(), GST_MAP_READ));
    std::vector<uint16_t> wide(size_t{4} * 64);
    info.finfo->unpack_func(info.finfo, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, wide.data(), frame.data,
                            frame.info.stride, 0, 6, 50);
    gst_video_frame_unmap(&frame);
    for (int c = 0; c < format.components(); ++c) {
      for (int x = 0; x < 50; ++x) {
        const size_t at = 4 * x + (c + 1) % 4;
        const int theirs = format.depth > 8 ? wide[at] : reinterpret_cast<uint8_t*>(wide.data())[at] << 8;
        const int ours = picture.components[c](x / format.span_x(c), 6 / format.span_y(c));
        const int bits = format.stored_bits(c);
        ASSERT_EQ(theirs >> (16 - bits), reference::rescale(ours, format.depth, bits))
            << picture << ", component " << c << " at " << x;
      }
    }
  }
}

TEST(Depth, IsKeptExactlyWhereOnlyTheLayoutDiffers) {
  const std::pair<const char*, const char*> cases[] = {
      {"I420_10LE", "P010_10LE"},   {"P012_LE", "I420_12BE"}, {"v210", "Y210"},
      {"I422_10BE", "v210"},        {"ARGB64", "RGBA64_LE"},  {"GRAY16_BE", "GRAY16_LE"},
      {"BGR10A2_LE", "RGB10A2_LE"}, {"RGB16", "BGR16"}};
  for (const auto& [from, to] : cases) {
    const Picture input = noise(from, 67, 9);
    for (const char* element : {"gpuflip video-direction=identity", "gpuhistogram"}) {
      Harness harness(element, only(to));
      EXPECT_EQ(harness.process(input).components, input.components)
          << element << ", " << from << " to " << to;
    }
  }
}

TEST(Depth, GrayWeighsAllSixteenBits) {
  const Picture input = noise("ARGB64", 67, 9);
  const auto& rgb = input.components;
  const Picture output = Harness("gpugray").process(input);
  EXPECT_EQ(output.components[1], reference::Plane::of(67, 9, [&](int x, int y) {
              return (9798 * rgb[0](x, y) + 19235 * rgb[1](x, y) + 3735 * rgb[2](x, y) + 16384) >> 15;
            }));
  EXPECT_EQ(output.components[3], input.components[3]);
}

TEST(Depth, ThresholdsKeepAlphaAndOverlaysKeepTheSource) {
  const Picture input = noise("ARGB64", 67, 9);
  EXPECT_EQ(Harness("gpubinarize").process(input).components[3], input.components[3]);
  EXPECT_TRUE(same(Harness("gpucanny mode=overlay edge-color=0").process(input), input));
}

TEST(Depth, ACropWithinABlockOfV210IsApplied) {
  const Picture whole = noise("v210", 48, 6);
  for (const int left : {2, 3, 6, 10}) {
    const Picture part = reference::crop(whole, {left, 1, 20, 4});
    // Rows that go upwards have to be copied on the host.
    for (const bool bottom_up : {false, true}) {
      reference::Layout layout = reference::default_layout(whole.format(), 48, 6);
      if (bottom_up) layout.offsets[0] = 5 * std::exchange(layout.strides[0], -layout.strides[0]);
      auto buffer = buffer_of(whole, layout);
      GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
      std::tie(crop->x, crop->y, crop->width, crop->height) = std::tuple(left, 1, 20, 4);
      Harness harness("gpuflip");
      harness.set_input(caps_of(part));
      const auto output = harness.process(std::move(buffer));
      EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()), flip(part, "v210"))) << left;
    }
  }
}

std::string chosen(const std::string& element, const char* from, const char* allowed) {
  return Harness(element, only(allowed)).process(sample_picture(from)).format().name;
}

TEST(FormatChoice, LosesLeast) {
  EXPECT_EQ(chosen("gpuflip", "ARGB64", "{RGBA64_LE,BGRx}"), "RGBA64_LE");
  EXPECT_EQ(chosen("gpuflip", "YUY2", "{NV16,I420}"), "NV16");
  EXPECT_EQ(chosen("gpuflip", "GRAY16_LE", "{ARGB64,I420_10LE}"), "ARGB64");
  EXPECT_EQ(chosen("gpuflip", "YUY2", "{RGB16,NV16}"), "NV16");
  EXPECT_EQ(chosen("gpuflip", "v210", "{UYVY,P010_10LE,Y444_16LE,I422_10LE}"), "I422_10LE");
  EXPECT_EQ(chosen("gpuflip", "I420_12LE", "{P010_10LE,P016_LE,P012_LE}"), "P012_LE");
  EXPECT_EQ(chosen("gpuflip", "RGBP", "{RGB16,NV12}"), "NV12");
  EXPECT_EQ(chosen("gpuflip", "RGBA64_LE", "{RGB10A2_LE,RGBA}"), "RGBA");
}

TEST(FormatChoice, CoversAllThatVideoflipTakes) {
  REQUIRE_ELEMENTS("videoflip");
  const auto sink_caps = [](const char* name) {
    const Owned<GstElement> element(
        GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make(name, nullptr))));
    return Owned<GstCaps>(gst_pad_get_pad_template_caps(GST_PAD(element->sinkpads->data)));
  };
  const auto theirs = sink_caps("videoflip");
  const auto ours = sink_caps("gpuflip");
  guint count = 0;
  const GstVideoFormat* formats = gst_video_formats_raw(&count);
  int taken = 0;
  for (const GstVideoFormat format : std::span(formats, count)) {
    const Owned<GstCaps> one(gst_caps_from_string(only(gst_video_format_to_string(format)).c_str()));
    if (!gst_caps_can_intersect(one.get(), theirs.get())) continue;
    EXPECT_TRUE(gst_caps_can_intersect(one.get(), ours.get())) << gst_video_format_to_string(format);
    ++taken;
  }
  EXPECT_GT(taken, 20);
}

}  // namespace
}  // namespace support
