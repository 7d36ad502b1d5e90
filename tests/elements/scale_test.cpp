// gpuscale: the sizes that it negotiates, and what follows the picture.

#include "seam.hpp"
#include "support/checks.hpp"
#include "support/navigation.hpp"

namespace support {
namespace {

using reference::Fit;
using reference::noise;
using reference::ScaleMethod;
using reference::ScaleSettings;

std::string raw(const std::string& fields) { return "video/x-raw," + fields; }

struct Negotiation {
  const char* settings;
  const char* input;  ///< More fields for a white 320x180 frame.
  const char* downstream;
  const char* size;
  const char* pixel_aspect;
  bool has_bars;
};

TEST(Scale, ChoosesASizeAndMakesBarsOnlyForAnotherShape) {
  const Negotiation cases[] = {
      {"", "", "width=160", "160x90", "", false},
      {"", "", "height=100", "178x100", "", false},
      {"", "", "width=101", "101x57", "", false},
      {"", "", "width=[64,4096,64],height=[64,4096,64]", "320x192", "", false},
      {"", "", "width=[1,100],height=[1,100]", "100x56", "", false},
      {"", "", "width=[400,4096],height=[400,4096]", "711x400", "", false},
      {"", "", "width=160,height={60,96}", "160x96", "", false},
      {"", "", "width=160,height=[1,40]", "160x40", "", true},
      {"", "", "width=64,height=64", "64x64", "", true},
      {"", "", "width=[16,100],height=[16,100];video/x-raw,width=[16,1000]", "320x180", "", false},
      {"", "", "format=RGB,width=160;video/x-raw,format=GRAY8,width=16", "160x90", "", false},
      {"", "", "width=160,height=90;video/x-raw", "160x90", "", false},
      {"fit=crop", "", "width=64,height=64", "64x64", "", false},
      {"fit=stretch", "", "width=64,height=64", "64x64", "16/9", false},
      {"fit=stretch", "", "width=64,height=64,pixel-aspect-ratio=1/1", "64x64", "1/1", false},
      {"", "pixel-aspect-ratio=3/2", "width=160", "160x90", "3/2", false},
      {"", "pixel-aspect-ratio=3/2", "pixel-aspect-ratio=1/1", "480x180", "1/1", false},
      {"", "pixel-aspect-ratio=3/2", "width=320,height=180,pixel-aspect-ratio=1/1", "320x180", "1/1", true}};
  for (const Negotiation& each : cases) {
    SCOPED_TRACE(std::string(each.settings) + " " + each.input + " to " + each.downstream);
    Harness harness(std::string("gpuscale ") + each.settings, raw(each.downstream));
    const Picture output = harness.process(reference::flat("GRAY8", 320, 180, 0xffffffff), each.input);
    EXPECT_EQ(std::to_string(output.width) + "x" + std::to_string(output.height), each.size);
    EXPECT_EQ(field_of(harness.output_caps().get(), "pixel-aspect-ratio"), each.pixel_aspect);
    EXPECT_EQ(output.components[0](0, 0), each.has_bars ? 0 : 255);
  }
}

TEST(Scale, FollowsEachProperty) {
  const Picture input = sample_picture();
  Harness harness("gpuscale", raw("width=40,height=50,pixel-aspect-ratio=1/1"));
  ScaleSettings want{{40, 50}, ScaleMethod::bilinear, Fit::pad};
  const auto expect = [&](const char* change) {
    harness.set(change);
    EXPECT_TRUE(same(harness.process(input), scale(input, "NV12", want))) << change;
  };
  expect("antialias=true");
  want.fill_color = 0xff2080f0;
  expect("fill-color=0xff2080f0");
  want.antialias = false;
  expect("antialias=false");
  want.fit = Fit::crop;
  expect("fit=crop");
  want.fit = Fit::stretch;
  expect("fit=stretch");
  for (const auto& [method, change] :
       {std::pair(ScaleMethod::nearest, "method=nearest"), std::pair(ScaleMethod::area, "method=area"),
        std::pair(ScaleMethod::bicubic, "method=bicubic"),
        std::pair(ScaleMethod::lanczos, "method=lanczos")}) {
    want.method = method;
    expect(change);
  }
}

TEST(Scale, GivesBackSquarePixelsWhenItStopsStretching) {
  Harness harness("gpuscale fit=stretch", raw("width=48,height=48"));
  harness.process(sample_picture());
  EXPECT_EQ(field_of(harness.output_caps().get(), "pixel-aspect-ratio"), "4/3");
  harness.set("fit=pad");
  EXPECT_TRUE(same(harness.process(sample_picture()),
                   scale(sample_picture(), "NV12", {{48, 48}, ScaleMethod::bilinear, Fit::pad})));
  EXPECT_EQ(field_of(harness.output_caps().get(), "pixel-aspect-ratio"), "");
}

TEST(Scale, FollowsSizesThatChangeWhilePlaying) {
  Harness harness("gpuscale");
  unsigned seed = 0;
  for (const reference::Size size : {reference::Size{64, 48}, {32, 24}, {200, 20}, {1, 1}, {64, 48}}) {
    harness.set_downstream(
        raw("format=RGB,width=" + std::to_string(size.width) + ",height=" + std::to_string(size.height)));
    for (const Picture& input :
         {noise("RGB", 64, 48, ++seed), noise("I420", 130, 22, ++seed), noise("RGB", 64, 48, ++seed)})
      EXPECT_TRUE(same(harness.process(input), scale(input, "RGB", {size, ScaleMethod::bilinear, Fit::pad})));
  }
}

TEST(Scale, MakesBarsOnceTheSameSizeIsDemanded) {
  const Picture input = reference::flat("GRAY8", 100, 50, 0xffffffff);
  Harness harness("gpuscale", raw("width=50,height={16,32}"));
  EXPECT_EQ(harness.process(input).components[0](0, 0), 255);
  harness.set_downstream(raw("width=50,height=32"));
  EXPECT_EQ(harness.process(input).components[0](0, 0), 0);
}

TEST(Scale, PassesTheBufferThroughWhenNothingIsAsked) {
  Harness harness("gpuscale");
  harness.set_input(caps_of(sample_picture()));
  auto input = buffer_of(sample_picture());
  const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
  EXPECT_EQ(gst_buffer_peek_memory(harness.process(std::move(input)).get(), 0), memory);
  EXPECT_EQ(harness.total("uploads"), 0);
}

TEST(Scale, ConvertsToTheFormatThatLosesLeast) {
  const Picture input = sample_picture("I420_10LE");
  EXPECT_TRUE(
      same(Harness("gpuscale", raw("format={I420,P016_LE}")).process(input), convert(input, "P016_LE")));
}

TEST(Scale, LetsASourceMakeTheSizeItself) {
  Pipeline pipeline(
      "videotestsrc num-buffers=1 ! gpuscale name=scale ! video/x-raw,width=100,height=60 ! fakesink");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PAUSED));
  const auto caps = own(gst_pad_get_current_caps(GST_PAD(pipeline.element("scale")->sinkpads->data)));
  EXPECT_EQ(field_of(caps.get(), "width"), "100");
}

TEST(Scale, ScalesACompositorsPictureAndDoesNotHaveItCut) {
  REQUIRE_ELEMENTS("compositor");
  const Picture input = reference::scene("RGBA", 64, 48);
  const std::string scale = "gpuscale ! video/x-raw,format=RGBA,width=32,height=24";
  const Picture want = Pipeline(between_app_elements(scale)).run({input}).at(0);
  for (const char* before :
       {"compositor ! video/x-raw,format=RGBA ! ", "( compositor ! queue ) ! gpuhistogram ! "}) {
    Pipeline pipeline(between_app_elements(before + scale));
    EXPECT_TRUE(same(pipeline.run({input}).at(0), want, 1)) << before;
  }
}

TEST(Scale, FillsAFrameOfThePicturesShapeAfterAnyChangeOfFit) {
  const Picture input = reference::flat("RGBA", 192, 108, 0xff636363);
  for (const char* width : {"31", "33", "35"}) {
    Harness harness("gpuscale fit=stretch", std::string("video/x-raw,width=") + width);
    for (const char* fit : {"stretch", "pad", "crop", "stretch", "crop", "pad"}) {
      harness.set(std::string("fit=") + fit);
      harness.process(reference::flat("RGBA", 192, 108, 0xffffffff));
      const Picture output = harness.process(input);
      EXPECT_TRUE(same(output, reference::flat("RGBA", output.width, output.height, 0xff636363))) << fit;
    }
  }
}

TEST(Scale, MindsTheChromaSitesInTheCaps) {
  const Picture input = noise("I420", 64, 48);
  Harness harness("gpuscale", raw("width=32,chroma-site=v-cosited"));
  EXPECT_TRUE(
      same(harness.process(input, "chroma-site=mpeg2"),
           scale(input, "I420", {.size = {32, 24}, .from = {.on_left = true}, .to = {.on_top = true}})));
}

TEST(Scale, KeepsFieldsApartAndSaysSo) {
  const Picture input = noise("NV12", 64, 48);
  Harness harness("gpuscale", raw("width=32"));
  EXPECT_TRUE(same(harness.process(input, "interlace-mode=interleaved,field-order=bottom-field-first"),
                   scale(input, "NV12", {.size = {32, 24}, .interlaced = true})));
  EXPECT_EQ(field_of(harness.output_caps().get(), "field-order"), "bottom-field-first");

  harness.set_input(caps_of(input, "interlace-mode=mixed"));
  for (const bool interlaced : {false, true, false}) {
    auto buffer = buffer_of(input);
    if (interlaced) GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED);
    const auto output = harness.process(std::move(buffer));
    EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()),
                     scale(input, "NV12", {.size = {32, 24}, .interlaced = interlaced})));
    EXPECT_EQ(GST_BUFFER_FLAG_IS_SET(output.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED), interlaced);
  }
}

TEST(Scale, MovesRegionsAndPointersWithThePicture) {
  using Box = std::tuple<guint, guint, guint, guint>;
  const std::tuple<const char*, Box, std::pair<double, double>> cases[] = {
      {"pad", {8, 8, 8, 4}, {16, 8}}, {"stretch", {8, 5, 8, 6}, {16, 12}}, {"crop", {5, 5, 11, 6}, {20, 12}}};
  for (const auto& [fit, box, pointer] : cases) {
    Harness harness(std::string("gpuscale fit=") + fit, raw("width=32,height=32"));
    harness.set_input(caps_of(sample_picture()));
    auto input = buffer_of(sample_picture());
    gst_buffer_add_video_region_of_interest_meta(input.get(), "face", 16, 8, 16, 8);
    const auto output = harness.process(std::move(input));
    const GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta(output.get());
    ASSERT_NE(region, nullptr);
    EXPECT_EQ(Box(region->x, region->y, region->w, region->h), box) << fit;

    gst_harness_push_upstream_event(harness.raw(), pointer_event("mouse-move", 8, 8));
    const auto [x, y] =
        pointer_of(harness.last_upstream_event(GST_EVENT_NAVIGATION).get()).value_or(std::pair(-1.0, -1.0));
    EXPECT_NEAR(x, pointer.first, 1e-9) << fit;
    EXPECT_NEAR(y, pointer.second, 1e-9) << fit;
  }
}

/// A meta with a size, which follows GStreamer's scale transform by noting the new width.
TEST(Scale, HandsOtherMetasToTheirOwnScalingOrDropsThem) {
  static std::array<const gchar*, 3> tags = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, nullptr};
  static const GstMetaInfo* const registered = gst_meta_register_custom(
      "WidthMeta", tags.data(),
      [](GstBuffer* target, GstCustomMeta*, GstBuffer*, GQuark type, gpointer data, gpointer) -> gboolean {
        if (!GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) return FALSE;
        GstStructure* fields = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(target, "WidthMeta"));
        gst_structure_set(fields, "width", G_TYPE_INT,
                          static_cast<GstVideoMetaTransform*>(data)->out_info->width, nullptr);
        return TRUE;
      },
      nullptr, nullptr);
  ASSERT_NE(registered, nullptr);
  for (const auto& [downstream, width] : {std::pair("width=32", "32"), std::pair("width=32,height=32", "")}) {
    Harness harness("gpuscale", raw(downstream));
    harness.set_input(caps_of(sample_picture()));
    auto input = buffer_of(sample_picture());
    gst_buffer_add_custom_meta(input.get(), "WidthMeta");
    const auto output = harness.process(std::move(input));
    GstCustomMeta* meta = gst_buffer_get_custom_meta(output.get(), "WidthMeta");
    EXPECT_EQ(meta != nullptr ? field_of(gst_custom_meta_get_structure(meta), "width") : "", width);
  }
}

TEST(Scale, NamesASizePastTheLimit) {
  Harness harness("gpuscale", raw("width=20000"));
  EXPECT_NE(harness.push(sample_picture()), GST_FLOW_OK);
  EXPECT_TRUE(one_says(harness.take_errors(), "above the limit of 16384"));
}

TEST(Scale, CostsAChainNoTransfer) {
  const ScopedOwnMemory own_memory;
  Pipeline pipeline(between_app_elements("gpuflip ! gpuscale ! gpucanny ! video/x-raw,width=32"));
  const Picture small = scale(flip(sample_picture(), "NV12"), "NV12", {{32, 24}});
  EXPECT_TRUE(same(pipeline.run({sample_picture()}).at(0), canny(small, "NV12")));
  EXPECT_EQ(std::pair(pipeline.total("uploads"), pipeline.total("downloads")),
            std::pair(uint64_t{1}, uint64_t{1}));
}

TEST(Scale, SurvivesEachDriverCallFailingInTurn) {
  const ScopedOwnMemory own_memory;
  const Picture input = sample_picture();
  const Picture want = scale(input, "RGB", {{20, 20}, ScaleMethod::bilinear, Fit::pad});
  const std::string element = "gpuscale backend=" + test_device().backend;
  const auto play = [&] {
    return gives_frame_or_one_error(Harness(element, raw("format=RGB,width=20,height=20")), input, want);
  };
  ASSERT_TRUE(play());
  seam::Watch driver;
  EXPECT_EQ(driver.fail_each_call_in(play), "");
  EXPECT_EQ(driver.live_objects(), 0);
}

}  // namespace
}  // namespace support
