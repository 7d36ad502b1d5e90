// gpuwarp's lists, its size, and calibration files.
#include <fstream>

#include "support/checks.hpp"
#include "support/navigation.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

using reference::WarpSettings;

const WarpSettings kKeystone{.corners = {3, 2, 60, 5, 55, 40, 1, 47}};
constexpr const char* kKeystoneText = "corners=<3,2,60,5,55,40,1,47>";

testing::AssertionResult warps(Harness& harness, const WarpSettings& settings,
                               const Picture& input = sample_picture()) {
  return same(harness.process(input), warp(input, input.encoding, settings), 2);
}

guint length_of(const Rig& rig, const char* list) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(rig.element()), list, &value);
  return gst_value_array_get_size(&value);
}

TEST(Warp, PassesTheBufferOnWhileItIsBare) {
  const ScopedOwnMemory own_memory;
  Harness harness("gpuwarp camera=<50,50,32,24> distortion=<0,0>");
  EXPECT_TRUE(same(harness.process(sample_picture(), "interlace-mode=interleaved"), sample_picture()));
  EXPECT_EQ(harness.total("uploads"), 0);
  EXPECT_EQ(field_of(harness.output_caps().get(), "interlace-mode"), "interleaved");
  harness.set(kKeystoneText);
  EXPECT_TRUE(same(harness.process(sample_picture(), "interlace-mode=interleaved"),
                   warp(deinterlace(nullptr, sample_picture(), nullptr, 1, false), "NV12", kKeystone), 2));
  EXPECT_EQ(field_of(harness.output_caps().get(), "interlace-mode"), "progressive");
}

TEST(Warp, CornersAndMatrixEmptyEachOther) {
  Harness harness(std::string("gpuwarp ") + kKeystoneText);
  int notified = 0;
  g_signal_connect_swapped(harness.element(), "notify::corners", G_CALLBACK(+[](int* count) { ++*count; }),
                           &notified);
  harness.set("matrix=<1,0.2,0,0,1,0,0,0.001,1>");
  EXPECT_EQ(std::pair(length_of(harness, "corners"), notified), std::pair(0U, 1));
  EXPECT_TRUE(warps(harness, {.matrix = {1, 0.2, 0, 0, 1, 0, 0, 0.001, 1}}));
  harness.set(kKeystoneText);
  EXPECT_EQ(length_of(harness, "matrix"), 0);
  EXPECT_TRUE(warps(harness, kKeystone));
}

TEST(Warp, IgnoresListsThatItCannotUse) {
  Harness harness(std::string("gpuwarp ") + kKeystoneText);
  const std::pair<const char*, const char*> cases[] = {
      {"corners=<1,2,3>", "has 3 numbers"},
      {"corners=<0,0,9,0,0,9,9,9>", "not convex"},
      {"corners=<0,0,9,0,2,2,0,9>", "not convex"},
      {"corners=<0,0,5,0,9,0,0,9>", "not convex"},
      {"corners=<0,0,0,0,9,9,0,9>", "not convex"},
      {"matrix=<1,0,0,0,1,0>", "has 6 numbers"},
      {"matrix=<0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9>", "no inverse"},
      {"matrix=<0,0,0,0,0,0,0,0,0>", "no inverse"},
      {"camera=<50,50,32>", "has 3 numbers"},
      {"camera=<50,0,32,24>", "focal lengths"},
      {"distortion=<0,0,0,0,0,0,0,0,0,0,0,0,0,0,1>", "at most 14"}};
  for (const auto& [setting, words] : cases) {
    harness.set(setting);
    EXPECT_TRUE(one_says(harness.take_warnings(), words)) << setting;
    EXPECT_TRUE(warps(harness, kKeystone)) << setting;
  }
}

TEST(Warp, SaysThatALensNeedsACamera) {
  Harness harness("gpuwarp distortion=<-0.2>");
  for (int frame = 0; frame < 2; ++frame)
    EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
  EXPECT_TRUE(one_says(harness.take_warnings(), "without a camera"));
}

TEST(Warp, ChangesItsSizeIfDownstreamAgrees) {
  Harness harness("gpuwarp width=80", "video/x-raw,height=48");
  EXPECT_TRUE(warps(harness, {.size = {80, 0}}));
  harness.set("width=21");
  EXPECT_TRUE(warps(harness, {.size = {21, 0}}));
  harness.set("height=10");
  EXPECT_TRUE(warps(harness, {.size = {21, 0}}));
  EXPECT_TRUE(one_says(harness.take_warnings(), "does not accept"));
  EXPECT_EQ(harness.get("height"), "0");
}

TEST(Warp, KeepsARegionThatReachesPastTheRimAndPointsNowhereThere) {
  Harness harness("gpuwarp camera=<40,40,31.5,23.5> distortion=<-1.5>");
  harness.set_input(caps_of(sample_picture()));
  auto input = buffer_of(sample_picture());
  gst_buffer_add_video_region_of_interest_meta(input.get(), "all", 0, 0, 64, 48);
  const auto output = harness.process(std::move(input));
  const GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta(output.get());
  ASSERT_NE(region, nullptr);
  // The lens turns back 18.9 pixels from the centre.
  EXPECT_NEAR(region->x, 12, 1);
  EXPECT_NEAR(region->x + region->w, 52, 1);
  gst_harness_push_upstream_event(harness.raw(), pointer_event("mouse-move", 1, 1));
  EXPECT_EQ(pointer_of(harness.last_upstream_event(GST_EVENT_NAVIGATION).get()), std::pair(-1.0, -1.0));
}

TEST(Warp, ARegionAcrossTheRimHoldsAllOfItsPixels) {
  const WarpSettings lens{
      .camera = {330, 330, 320, 180}, .distortion = {-0.35, 0.05, 0.002, 0.001}, .zoom = 0.5};
  const auto map = warp_map({640, 360}, lens);
  const Picture input("GRAY8", 640, 360);
  Harness harness("gpuwarp camera=<330,330,320,180> distortion=<-0.35,0.05,0.002,0.001> zoom=0.5");
  harness.set_input(caps_of(input));
  for (const reference::Rectangle& box : {reference::Rectangle{558, 166, 40, 50},
                                          {520, 300, 90, 20},
                                          {30, 20, 100, 70},
                                          {200, 100, 100000, 40}}) {
    auto buffer = buffer_of(input);
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", box.x, box.y, box.width, box.height);
    const auto output = harness.process(std::move(buffer));
    const GstVideoRegionOfInterestMeta* region = gst_buffer_get_video_region_of_interest_meta(output.get());
    ASSERT_NE(region, nullptr);
    int shown = 0;
    for (guint i = 0; i < 640 * 360; ++i) {
      const guint row = i / 640;
      const auto place = map({1.0 * (i % 640), 1.0 * row});
      if (!place || place->x < box.x || place->x > box.x + box.width - 1 || place->y < box.y ||
          place->y > box.y + box.height - 1)
        continue;
      ASSERT_TRUE(i % 640 - region->x < region->w && row - region->y < region->h)
          << box.x << " at " << i % 640 << ", " << row;
      ++shown;
    }
    EXPECT_GT(shown, 0);
  }
}

class Calibrated : public testing::Test {
 protected:
  /// A fisheye's, for frames of this size. XML needs no libyaml.
  void write(int width, int height) const {
    std::ofstream(path) << "<opencv_storage><width>" << width << "</width><height>" << height
                        << "</height><fisheye_model>1</fisheye_model>"
                        << "<K>80 0 63.5 0 90 47.5 0 0 1</K><D>0.1 0 0 0</D></opencv_storage>";
  }

  /// Four terms and no model.
  void write_ambiguous() const {
    std::ofstream(path) << "<a><K>40 0 31.5 0 45 23.5 0 0 1</K><D>0.1 0 0 0</D></a>";
  }

  static WarpSettings lens(std::vector<double> camera) {
    return {.is_fisheye = true, .camera = std::move(camera), .distortion = {0.1}};
  }

  ScratchFolder folder;
  std::string path = folder / "camera.xml";
  std::string element = "gpuwarp calibration-file=" + path;
};

TEST_F(Calibrated, TheFileSetsTheLensAndItsCameraIsScaledToTheStream) {
  write(128, 96);
  Harness harness(element);
  EXPECT_EQ(std::tuple(harness.get("lens"), length_of(harness, "camera"), length_of(harness, "distortion")),
            std::tuple("auto", 4U, 4U));
  EXPECT_TRUE(warps(harness, lens({40, 45, 31.5, 23.5})));
  EXPECT_TRUE(warps(harness, lens({80, 90, 63.5, 47.5}), reference::scene("RGB", 128, 96)));
  harness.set("camera=<70,70,30,20>");
  EXPECT_TRUE(warps(harness, lens({70, 70, 30, 20})));
  g_object_set(harness.element(), "calibration-file", nullptr, nullptr);
  EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
}

TEST_F(Calibrated, AnotherShapeGetsOneWarning) {
  write(128, 48);
  Harness harness(element);
  for (int frame = 0; frame < 2; ++frame) EXPECT_TRUE(warps(harness, lens({40, 90, 31.5, 47.5})));
  EXPECT_TRUE(one_says(harness.take_warnings(), "128x48"));
}

TEST_F(Calibrated, AMissingFileIsAnErrorAtTheStartAndIsTriedAgain) {
  Pipeline pipeline(between_app_elements(element));
  EXPECT_TRUE(pipeline.run({sample_picture()}).empty());
  EXPECT_TRUE(one_says(pipeline.take_errors(), "camera.xml"));
  ASSERT_TRUE(pipeline.set_state(GST_STATE_NULL));
  write(128, 96);
  EXPECT_TRUE(same(pipeline.run({sample_picture()}).at(0),
                   warp(sample_picture(), "NV12", lens({40, 45, 31.5, 23.5})), 2));
}

TEST_F(Calibrated, ABadFileWhilePlayingIsAWarningAndTheOldOneStays) {
  write(128, 96);
  Harness harness(element);
  std::ofstream(folder / "100%s.xml") << "<opencv_storage><D>0.1 0 0 0</D></opencv_storage>";
  harness.set("calibration-file=" + folder / "100%s.xml");
  EXPECT_TRUE(one_says(harness.take_warnings(), "100%s.xml"));
  EXPECT_TRUE(warps(harness, lens({40, 45, 31.5, 23.5})));
  EXPECT_NE(harness.get("calibration-file").find("camera.xml"), std::string::npos);
}

TEST_F(Calibrated, TheUsersLensWinsInAnyOrderWithAWarning) {
  write(128, 96);
  for (const std::string& line :
       {element + " lens=pinhole", "gpuwarp lens=pinhole calibration-file=" + path}) {
    Harness harness(line);
    EXPECT_TRUE(warps(harness, {.camera = {40, 45, 31.5, 23.5}, .distortion = {0.1}}));
    EXPECT_TRUE(one_says(harness.take_warnings(), "names the other model"));
    harness.set("lens=auto");
    EXPECT_TRUE(warps(harness, lens({40, 45, 31.5, 23.5})));
  }
}

TEST_F(Calibrated, FourUnnamedTermsAreAnErrorUntilTheLensIsSet) {
  write_ambiguous();
  Pipeline pipeline(between_app_elements(element));
  EXPECT_TRUE(pipeline.run({sample_picture()}).empty());
  EXPECT_TRUE(one_says(pipeline.take_errors(), "lens=fisheye"));
  Harness harness(element + " lens=fisheye");
  EXPECT_TRUE(warps(harness, lens({40, 45, 31.5, 23.5})));
}

TEST_F(Calibrated, FourUnnamedTermsWhilePlayingWaitForTheLens) {
  write_ambiguous();
  Harness harness("gpuwarp");
  harness.set("calibration-file=" + path);
  EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
  EXPECT_TRUE(one_says(harness.take_warnings(), "ambiguous"));
  harness.set("lens=fisheye");
  EXPECT_TRUE(warps(harness, lens({40, 45, 31.5, 23.5})));
}

TEST_F(Calibrated, AnotherCameraIsChosenBeforeOrAfterTheFile) {
  std::ofstream(path)
      << "<a><M1>40 0 31 0 45 23 0 0 1</M1><D1>0.1</D1><M2>50 2 30 0 55 24 0 0 1</M2><D2>0</D2></a>";
  const WarpSettings skewed{.camera = {50, 55, 30, 24}, .skew = 2};
  for (const std::string& line :
       {element + " calibration-camera=1", "gpuwarp calibration-camera=M2 calibration-file=" + path}) {
    Harness harness(line);
    EXPECT_TRUE(warps(harness, skewed));
    harness.set("calibration-camera=rear");
    EXPECT_TRUE(warps(harness, skewed));
    EXPECT_TRUE(one_says(harness.take_warnings(), "M1, M2"));
    harness.set("calibration-camera=0");
    EXPECT_TRUE(warps(harness, {.camera = {40, 45, 31, 23}, .distortion = {0.1}}));
  }
}

}  // namespace
}  // namespace support
