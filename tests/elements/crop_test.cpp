// videocrop leaves its work to whoever offers to apply a crop meta.

#include "support/checks.hpp"

namespace support {
namespace {

using reference::crop;

Picture input() { return reference::scene("RGBA", 160, 120); }

class Cropping : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_ELEMENTS("videocrop videoconvert videoflip videorate textoverlay"); }

  /// The brightest level that is left of a white face, which has a region.
  static int brightest_of_face(Harness& harness) {
    Picture picture("GRAY8", 160, 120);
    for (int y = 50; y < 74; ++y) std::fill_n(&picture.components[0].values[160 * y + 70], 24, 255);
    harness.set_input(caps_of(picture));
    auto buffer = buffer_of(picture);
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 70, 50, 24, 24);
    const auto output = harness.process(std::move(buffer));
    return std::ranges::max(read_picture(output.get(), harness.output_caps().get()).components[0].values);
  }
};

TEST_F(Cropping, AnElementBetweenWorksOnTheCroppedPicture) {
  const std::string text = "textoverlay text=XX font-desc=40 halignment=left valignment=top ! ";
  for (const std::string& after : {text + "gpugray", "( " + text + "queue ) ! gpuhistogram ! gpugray"}) {
    const Picture want = Pipeline(between_app_elements(after)).run({crop(input(), {40, 30, 120, 90})}).at(0);
    EXPECT_TRUE(same(
        Pipeline(between_app_elements("videocrop left=40 top=30 ! " + after)).run({input()}).at(0), want));
  }
}

TEST_F(Cropping, RegionsSurviveElementsThatLeavePixelsAlone) {
  for (const std::string between :
       {"identity", "queue ! videoconvert", "video/x-raw,format=GRAY8", "gpuscale ! tee"}) {
    Harness harness("videocrop left=40 top=30 ! " + between + " ! gpublur where=inside method=box size=255");
    EXPECT_LT(brightest_of_face(harness), 200) << between;
  }
}

TEST_F(Cropping, TheFirstFrameAfterABlurIsTurnedOnIsHidden) {
  for (const std::string before : {"", "gpuhistogram ! "}) {
    Harness harness("videocrop left=40 top=30 ! " + before +
                    "gpublur name=blur where=inside method=box size=1 ! videoconvert");
    for (int frame = 0; frame < 2; ++frame) EXPECT_EQ(brightest_of_face(harness), 255);
    g_object_set(harness.element("blur"), "size", 255, nullptr);
    EXPECT_LT(brightest_of_face(harness), 200) << before;
  }
}

TEST_F(Cropping, NoCropIsLeftToAConsumerThatIgnoresIt) {
  // Behind one of our elements, videocrop's frames are on the device, where a mirror would work in place.
  for (const std::string source : {"", "gpurotate angle=180 ! gpurotate angle=180 ! "}) {
    for (const auto& [sides, part] : {std::pair("right=80 bottom=60", reference::Rectangle{0, 0, 80, 60}),
                                      {"bottom=60", {0, 0, 160, 60}}}) {
      Harness harness(source + "videocrop " + sides +
                      " ! gpuflip name=flip ! videoflip video-direction=vert");
      EXPECT_TRUE(
          same(harness.process(input()), flip(crop(input(), part), "RGBA", reference::Direction::half_turn)));
      gst_util_set_object_arg(G_OBJECT(harness.element("flip")), "video-direction", "identity");
      for (int frame = 0; frame < 2; ++frame)
        EXPECT_TRUE(same(harness.process(input()),
                         flip(crop(input(), part), "RGBA", reference::Direction::vertical)));
    }
  }
}

}  // namespace
}  // namespace support
