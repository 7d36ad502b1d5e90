// gpucompositor as an element: its caps, its pads over time, and what its frames cost.
#include <gmock/gmock.h>
#include <gst/app/app.h>
#include <gst/controller/controller.h>
#include <malloc.h>

#include "support/checks.hpp"
#include "support/marks.hpp"
#include "support/navigation.hpp"

namespace support {
namespace {

using reference::flat;
using reference::noise;

constexpr unsigned kRed = 0xffff0000, kGreen = 0xff00ff00, kBlue = 0xff0000ff, kBlack = 0xff000000;

/// A playing compositor with an appsrc on each pad.
class Mix : public Pipeline {
 public:
  Mix(int pads, const std::string& settings, const std::string& output = "format=RGBA",
      const std::string& source = "")
      : Pipeline(described(pads, settings, output, source)) {
    gst_element_set_state(bin(), GST_STATE_PLAYING);
  }

  void give(int pad, Owned<GstBuffer> buffer, const std::string& caps) const {
    gst_app_src_set_caps(source(pad), parse_caps(caps).get());
    gst_app_src_push_buffer(source(pad), buffer.release());
  }
  void give(int pad, const Picture& picture, int frame = 0, const std::string& fields = "") const {
    give(pad, stamped(buffer_of(picture), frame), caps_of(picture, fields));
  }
  void end(int pad) const { gst_app_src_end_of_stream(source(pad)); }

  /// One frame on each pad, and then the end.
  Owned<GstSample> once(const std::vector<Picture>& pictures, const std::string& fields = "") {
    for (int pad = 0; pad < std::ssize(pictures); ++pad) {
      give(pad, pictures[pad], 0, fields);
      end(pad);
    }
    return next();
  }
  Owned<GstSample> next() {
    auto sample = pull();
    if (!sample) throw std::runtime_error("no frame came");
    return sample;
  }
  Picture next_picture() { return read_picture(next().get()); }
  Owned<GstPad> pad(int number) const {
    return own(gst_element_get_static_pad(element("mix"), ("sink_" + std::to_string(number)).c_str()));
  }

 private:
  static std::string described(int pads, const std::string& settings, const std::string& output,
                               const std::string& source) {
    std::string text = "gpucompositor name=mix " + settings + " ! video/x-raw" + (output.empty() ? "" : ",") +
                       output + " ! " + kAppSink;
    for (int pad = 0; pad < pads; ++pad)
      text += " appsrc format=time name=in" + std::to_string(pad) + " " + source + " ! mix.sink_" +
              std::to_string(pad);
    return text;
  }
  GstAppSrc* source(int pad) const { return GST_APP_SRC(element(("in" + std::to_string(pad)).c_str())); }
};

unsigned color_at(const Picture& picture, int x, int y) {
  const reference::Pixel pixel = pixel_at(convert(picture, "RGBA"), x, y);
  unsigned argb = pixel.alpha;
  for (const int part : pixel.color) argb = argb << 8 | (part < 8 ? 0 : part > 247 ? 255 : part);
  return argb;
}

std::string summary_of(GstSample* sample) {
  std::string text;
  for (const char* field : {"format", "width", "height", "framerate"})
    text += field_of(gst_sample_get_caps(sample), field) + " ";
  return text;
}

TEST(Compositor, GivesTheStockCompositorsPicture) {
  REQUIRE_ELEMENTS("compositor");
  for (const std::string pads :
       {"background=checker sink_0::alpha=0.5 sink_1::xpos=-7 sink_1::ypos=30",
        "background=white sink_0::zorder=5 sink_0::alpha=0.7",
        "background=black sink_1::operator=source sink_1::alpha=0.9 sink_1::xpos=9",
        "background=transparent sink_0::alpha=0.5 sink_1::alpha=0.5 sink_1::operator=add"}) {
    const auto with = [&](const std::string& element) {
      Pipeline pipeline(
          element + " name=mix " + pads + " ! video/x-raw,format=RGBA ! " + kAppSink +
          " videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=64,height=48 ! mix.sink_0"
          " videotestsrc num-buffers=1 pattern=circular ! video/x-raw,format=RGBA,width=40,height=30 ! "
          "mix.sink_1");
      pipeline.run();
      return pipeline.pull_all().at(0);
    };
    EXPECT_TRUE(same(with("gpucompositor"), with("compositor"), 3)) << pads;
  }
}

TEST(Compositor, ChoosesItsOutputByTheLargestPictureAndTheHighestRate) {
  const std::vector pictures = {noise("RGBA", 20, 10), noise("NV12", 64, 48)};
  EXPECT_EQ(summary_of(Mix(2, "sink_0::xpos=60", "").once(pictures).get()), "NV12 80 48 25/1 ");
  EXPECT_EQ(summary_of(Mix(2, "background=transparent", "").once(pictures).get()), "AYUV 64 48 25/1 ");
  EXPECT_EQ(summary_of(Mix(2, "layout=grid", "").once(pictures, "framerate=60/1").get()),
            "NV12 1920 1080 60/1 ");
  EXPECT_EQ(summary_of(Mix(2, "layout=grid", "width=320,format=I420").once(pictures).get()),
            "I420 320 180 25/1 ");
  EXPECT_EQ(summary_of(Mix(2, "", "").once({noise("GRAY8", 64, 48), pictures[0]}).get()), "BGRx 64 48 25/1 ");
  EXPECT_EQ(summary_of(Mix(2, "sink_1::mask-for=sink_0", "").once(pictures).get()), "RGBA 20 10 25/1 ");
}

TEST(Compositor, TakesFieldsAndHdrBesidePlainVideo) {
  const Picture woven = noise("NV12", 32, 24), plain = noise("RGB", 32, 24);
  const Picture hdr =
      flat({"P010_10LE", reference::Range::limited, reference::Matrix::bt2020}, 32, 24, 0xff909090);
  Mix mix(3, "sink_1::xpos=32 sink_2::xpos=64", "format=RGBA,colorimetry=sRGB");
  mix.give(0, plain);
  mix.give(1, woven, 0, "interlace-mode=interleaved,field-order=top-field-first");
  mix.give(2, hdr, 0, "colorimetry=bt2100-pq");
  const Picture got = mix.next_picture();
  EXPECT_TRUE(same(crop(got, {0, 0, 32, 24}), convert(plain, "RGBA")));
  EXPECT_TRUE(
      same(crop(got, {32, 0, 32, 24}), convert(deinterlace(nullptr, woven, nullptr, 0, false), "RGBA"), 1));
  EXPECT_TRUE(same(crop(got, {64, 0, 32, 24}),
                   Harness("gpuscale", "video/x-raw,format=RGBA").process(hdr, "colorimetry=bt2100-pq"), 1));
}

TEST(Compositor, APadThatEndsOrChangesItsCapsMovesNoOtherPicture) {
  Mix mix(3, "layout=grid columns=3", "width=96,height=32");
  for (int frame = 0; frame < 3; ++frame) mix.give(2, flat("NV12", 16, 16, kBlue), frame);
  mix.give(0, flat("NV12", 64, 64, kRed));
  mix.end(0);
  mix.give(1, flat("NV12", 8, 8, kGreen));
  mix.give(1, flat("RGB", 100, 100, kRed), 1);
  mix.give(1, flat("YUY2", 10, 10, kGreen), 2);
  for (const int pad : {1, 2}) mix.end(pad);
  for (const auto& [left, middle] : {std::pair(kRed, kGreen), {kBlack, kRed}, {kBlack, kGreen}}) {
    const Picture got = mix.next_picture();
    EXPECT_EQ(got.format().name, "NV12");
    EXPECT_EQ((std::array{color_at(got, 16, 16), color_at(got, 48, 16), color_at(got, 80, 16)}),
              (std::array{left, middle, kBlue}));
  }
}

/// Takes frames from a live mix until its two pictures have these colours, if they come to.
bool comes_to_show(Mix& mix, unsigned left, unsigned right) {
  for (int frames = 0; frames < 250; ++frames) {
    const Picture got = mix.next_picture();
    if (got.width == 32 && color_at(got, 8, 8) == left && color_at(got, 24, 8) == right) return true;
  }
  return false;
}

TEST(Compositor, AStalledCameraKeepsItsPictureAndDelaysNoOther) {
  Mix mix(2, "sink_1::xpos=16", "format=RGBA", "is-live=true");
  mix.give(0, flat("NV12", 16, 16, kRed));
  mix.give(1, flat("NV12", 16, 16, kGreen));
  ASSERT_TRUE(comes_to_show(mix, kRed, kGreen));
  mix.give(1, flat("NV12", 16, 16, kBlue), 1);
  ASSERT_TRUE(comes_to_show(mix, kRed, kBlue));
  for (int frames = 0; frames < 8; ++frames) EXPECT_EQ(color_at(mix.next_picture(), 8, 8), kRed);
}

TEST(Compositor, ALiveMixShowsTheNewestOfFramesThatComeLate) {
  for (const bool is_still : {true, false}) {
    Mix mix(2, "sink_1::xpos=16", "format=RGBA,width=32,height=16", "is-live=true");
    mix.give(0, flat("NV12", 16, 16, kRed));
    for (int frames = 0; frames < 8; ++frames) mix.next();
    mix.give(1, flat("NV12", 16, 16, kGreen), 0, is_still ? "framerate=0/1" : "");
    if (is_still) mix.end(1);
    for (int frames = 0; frames < 8; ++frames) mix.next();
    ASSERT_TRUE(comes_to_show(mix, kRed, kGreen)) << is_still;
    if (is_still) continue;
    for (const int frame : {1, 2, 3}) mix.give(1, flat("NV12", 16, 16, frame < 3 ? kRed : kBlue), frame);
    EXPECT_TRUE(comes_to_show(mix, kRed, kBlue));
  }
}

TEST(Compositor, AStillStaysAndIsUploadedOnceAndHiddenPicturesCostNothing) {
  const ScopedOwnMemory as_a_gpu;
  constexpr int kFrames = 5;
  Mix mix(5, "sink_2::xpos=8 sink_3::alpha=0 sink_4::xpos=-2147483648");
  const Picture logo = flat("RGBA", 8, 8, kGreen);
  mix.give(2, buffer_of(logo), caps_of(logo, "framerate=0/1"));
  mix.end(2);
  for (const int pad : {0, 1, 3, 4}) {
    for (int frame = 0; frame < kFrames; ++frame)
      mix.give(pad, flat("NV12", 32, 16, pad == 1 ? kBlue : kRed), frame);
    mix.end(pad);
  }
  const std::vector<Picture> all = mix.pull_all();
  ASSERT_EQ(all.size(), kFrames);
  EXPECT_EQ(std::pair(color_at(all.back(), 2, 2), color_at(all.back(), 10, 2)), std::pair(kBlue, kGreen));
  EXPECT_EQ(mix.total("uploads"), kFrames + 1);
}

TEST(Compositor, FramesStayOnTheDeviceAmongOurElementsAndACropCostsNothing) {
  REQUIRE_ELEMENTS("videocrop imagefreeze");
  const ScopedOwnMemory as_a_gpu;
  Pipeline pipeline(
      std::string("gpucompositor name=mix profile=true sink_1::xpos=4 ! gpuflip ! ") + kAppSink +
      " videotestsrc num-buffers=4 ! video/x-raw,format=RGBx,width=64,height=48,framerate=25/1 !"
      " gpugray ! videocrop left=3 ! mix. videotestsrc num-buffers=1 !"
      " video/x-raw,format=RGBA,width=8,height=8,framerate=25/1 ! imagefreeze num-buffers=4 ! mix.");
  pipeline.run();
  const std::vector<Picture> all = pipeline.pull_all();
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(all[0].width, 61);
  EXPECT_EQ(std::pair(pipeline.total("uploads"), pipeline.total("downloads")), std::pair(5UL, 4UL));
  EXPECT_EQ(field_of(pipeline.take_messages("gpufilters-stats").at(0).get(), "frames"), "4");
}

TEST(Compositor, APictureWaitsForItsMaskWhichThenOutlastsItsStream) {
  Mix mix(2, "sink_1::mask-for=sink_0");
  for (int frame = 0; frame < 3; ++frame) mix.give(0, flat("RGB", 32, 8, kRed), frame);
  mix.end(0);
  mix.give(1, from_levels(reference::Plane::of(8, 2, [](int x, int) { return x < 4 ? 0 : 255; }), "GRAY8"),
           1);
  mix.end(1);
  for (const unsigned right : {kBlack, kRed, kRed}) {
    const Picture got = mix.next_picture();
    EXPECT_EQ(std::pair(color_at(got, 2, 4), color_at(got, 30, 4)), std::pair(kBlack, right));
  }
}

TEST(Compositor, AMaskForNoPictureGivesOneWarning) {
  for (const auto& [settings, words] :
       {std::pair("sink_1::mask-for=sink_9 sink_2::alpha=0", "no pad"),
        {"sink_1::mask-for=sink_2 sink_2::mask-for=sink_1", "a mask itself"}}) {
    Mix mix(3, settings);
    const Picture red = flat("RGBA", 8, 8, kRed), green = flat("RGBA", 8, 8, kGreen);
    EXPECT_EQ(read_picture(mix.once({red, green, green}).get()), red);
    const std::vector<std::string> warnings = mix.take_warnings();
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find(words), std::string::npos) << warnings[0];
  }
}

TEST(Compositor, AnyPlaceAndSizeGiveARightPicture) {
  for (const auto& [settings, color] :
       {std::pair("sink_0::xpos=2147483647", kBlack),
        {"sink_0::width=16384 sink_0::height=16384 sink_0::xpos=-9000", kRed},
        {"sink_0::width=2147483647 sink_0::ypos=-2147483647 sink_0::height=2147483647", kBlack},
        {"sink_0::width=0", kRed},
        {"sink_0::width=0 zero-size-is-unscaled=false", kBlack},
        {"sink_0::width=64 sink_0::sizing-policy=keep-aspect-ratio", kBlack}}) {
    const auto sample = Mix(1, settings, "format=RGBA,width=16,height=16").once({flat("RGB", 16, 16, kRed)});
    EXPECT_EQ(read_picture(sample.get()), flat("RGBA", 16, 16, color)) << settings;
  }
}

TEST(Compositor, RegionsAndThePointerFollowTheirPicture) {
  Mix mix(1, "sink_0::xpos=11 sink_0::ypos=-4 sink_0::width=128 sink_0::height=96", "format=GRAY8");
  const Picture picture = marked_picture();
  auto buffer = stamped(buffer_of(picture), 0);
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", kMark.x, kMark.y, kMark.width,
                                               kMark.height);
  mix.give(0, std::move(buffer), caps_of(picture));
  const auto sample = mix.next();
  const auto* region =
      gst_buffer_get_video_region_of_interest_meta_id(gst_sample_get_buffer(sample.get()), 0);
  ASSERT_NE(region, nullptr);
  const reference::Rectangle white = white_bounds(read_picture(sample.get()));
  EXPECT_NEAR(region->x, white.x, 1);
  EXPECT_NEAR(region->y, white.y, 1);
  EXPECT_NEAR(region->w, white.width, 2);

  std::vector<std::pair<double, double>> heard;
  const auto listen = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
    GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      static_cast<decltype(heard)*>(data)->push_back(*pointer_of(event));
    return GST_PAD_PROBE_OK;
  };
  const gulong probe =
      gst_pad_add_probe(mix.pad(0).get(), GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, listen, &heard, nullptr);
  for (const double x : {5.0, 11.0 + 128 / 2.0})
    gst_element_send_event(mix.element("out"), pointer_event("mouse-move", x, 44));
  gst_pad_remove_probe(mix.pad(0).get(), probe);
  EXPECT_EQ(heard, (std::vector{std::pair(picture.width / 2.0, picture.height / 2.0)}));
}

TEST(Compositor, AControllerMovesAPicture) {
  Mix mix(1, "", "format=RGBA,width=32,height=4");
  const auto ramp = own(gst_interpolation_control_source_new());
  g_object_set(ramp.get(), "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 0, 0);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(ramp.get()), 4 * kFrameTime, 20);
  gst_object_add_control_binding(
      GST_OBJECT(mix.pad(0).get()),
      gst_direct_control_binding_new_absolute(GST_OBJECT(mix.pad(0).get()), "xpos", ramp.get()));
  for (int frame = 0; frame < 4; ++frame) {
    mix.give(0, flat("GRAY8", 4, 4, ~0U), frame);
    EXPECT_EQ(white_bounds(mix.next_picture()).x, 5 * frame);
  }
}

TEST(Compositor, ASeekStartsEveryPadAfresh) {
  Pipeline pipeline(
      std::string("gpucompositor name=mix layout=grid ! video/x-raw,width=64,height=32 ! ") + kAppSink +
      " max-buffers=1 videotestsrc ! video/x-raw,framerate=25/1 ! mix. videotestsrc pattern=ball !"
      " video/x-raw,framerate=10/1 ! mix.");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PAUSED));
  gst_element_get_state(pipeline.bin(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
  ASSERT_TRUE(gst_element_seek(pipeline.bin(), 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                               2 * GST_SECOND, GST_SEEK_TYPE_SET, 2 * GST_SECOND + 3 * kFrameTime));
  pipeline.set_state(GST_STATE_PLAYING);
  std::vector<GstClockTime> times;
  while (const auto sample = pipeline.pull())
    times.push_back(GST_BUFFER_PTS(gst_sample_get_buffer(sample.get())));
  EXPECT_EQ(times, (std::vector<GstClockTime>{2000 * GST_MSECOND, 2040 * GST_MSECOND, 2080 * GST_MSECOND}));
}

TEST(Compositor, BadInputGivesOneErrorThatNamesTheCause) {
  Mix cut(1, "");
  cut.give(0, stamped(own(gst_buffer_new_allocate(nullptr, 10, nullptr)), 0), caps_of(sample_picture()));
  EXPECT_EQ(cut.pull(), nullptr);
  const std::vector<std::string> errors = cut.take_errors();
  EXPECT_EQ(std::ranges::count_if(errors, [](const std::string& text) { return text.starts_with("mix: "); }),
            1);

  Mix lacking(1, "");
  lacking.give(0, stamped(buffer_of(sample_picture()), 0), caps_of(sample_picture(), "format=YUV9"));
  EXPECT_EQ(lacking.pull(), nullptr);
  EXPECT_THAT(lacking.take_errors(), testing::Contains(testing::HasSubstr("YUV9 is not supported")));

  Mix timeless(1, "", "format=RGBA", "format=bytes");
  timeless.give(0, sample_picture());
  EXPECT_EQ(timeless.pull(), nullptr);
  EXPECT_THAT(timeless.take_errors(), testing::Contains(testing::HasSubstr("format=time")));
}

/// COMPOSITOR_PADS sets their number, for a longer run.
TEST(Compositor, PadsComeAndGoWhileItPlaysAndLeaveNothingBehind) {
  const char* asked = g_getenv("COMPOSITOR_PADS");
  const int pads = asked != nullptr ? std::stoi(asked) : 200;
  Mix mix(1, "", "format=RGBA,width=32,height=16");
  std::pair<uint64_t, size_t> early;
  for (int frame = 0; frame < pads; ++frame) {
    const Picture picture = flat(frame % 2 == 0 ? "NV12" : "RGB16", 8 + frame % 4 * 2, 8, kGreen);
    const auto pad = own(gst_element_request_pad_simple(mix.element("mix"), "sink_%u"));
    g_object_set(pad.get(), "xpos", 16, "width", 16, nullptr);
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    for (GstEvent* event :
         {gst_event_new_stream_start("guest"), gst_event_new_caps(parse_caps(caps_of(picture)).get()),
          gst_event_new_segment(&segment)})
      gst_pad_send_event(pad.get(), event);
    ASSERT_EQ(gst_pad_chain(pad.get(), stamped(buffer_of(picture), frame).release()), GST_FLOW_OK);
    mix.give(0, flat("NV12", 32, 16, kRed), frame);
    const Picture got = mix.next_picture();
    ASSERT_EQ(std::pair(color_at(got, 4, 4), color_at(got, 24, 4)), std::pair(kRed, kGreen)) << frame;
    gst_element_release_request_pad(mix.element("mix"), pad.get());
    if (frame == pads / 4) early = {mix.total("device-memory"), mallinfo2().uordblks};
  }
  EXPECT_LE(mix.total("device-memory"), early.first + 16384);
  EXPECT_LE(mallinfo2().uordblks, early.second + (1 << 20));
}

}  // namespace
}  // namespace support
