// Settings that change the output's size while frames and queries are under way.

#include <gst/controller/controller.h>

#include <thread>
#include <utility>

#include "support/checks.hpp"

namespace support {
namespace {

using namespace reference;

TEST(Rotate, KeepsItsSettingWhenTheCanvasWouldPassTheSizeLimit) {
  Harness harness("gpurotate angle=180 canvas=expand");
  const Picture input = noise("GRAY8", 16384, 200);
  const Picture before = harness.process(input);
  harness.set("angle=1");
  EXPECT_TRUE(same(harness.process(input), before));
  EXPECT_TRUE(one_says(harness.take_warnings(), "16384"));
  EXPECT_EQ(harness.get("angle"), "180");
}

TEST(SizeChange, ThatDownstreamRefusesLeavesTheOldSetting) {
  const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
      {"gpuflip video-direction=180", "video-direction", "90r", "identity"},
      {"gpurotate angle=180 canvas=expand", "angle", "30", "0"}};
  for (const auto& [description, property, refused, upright] : cases) {
    Harness harness(description, "video/x-raw,width=64,height=48");
    const Picture before = harness.process(sample_picture());
    harness.set(property + std::string("=") + refused);
    for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(same(harness.process(sample_picture()), before));
    EXPECT_TRUE(one_says(harness.take_warnings(), "ownstream"));
    EXPECT_EQ(harness.get(property), "180");

    harness.set(property + std::string("=") + upright);
    EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
  }
}

TEST(SizeChange, DoesNotDisturbASourceThatCouldChangeToo) {
  Pipeline pipeline(std::string("videotestsrc ! gpuflip ! video/x-raw,format=NV12,width=64,height=48 ! ") +
                    kAppSink + " max-buffers=1");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  pipeline.set("video-direction=90r");
  for (int frame = 0; frame < 6; ++frame) ASSERT_TRUE(pipeline.pull());
  pipeline.take_warnings();
}

TEST(SizeChange, ThatIsRefusedTwoElementsOnLeavesTheOldSetting) {
  for (const char* link : {" ! ", " ! queue ! "}) {
    Harness harness(std::string("gpuflip") + link + "gpurotate angle=3 canvas=crop",
                    "video/x-raw,width=[50,100]");
    const Picture before = harness.process(sample_picture());
    harness.set("video-direction=90r");
    EXPECT_TRUE(same(harness.process(sample_picture()), before));
    EXPECT_TRUE(one_says(harness.take_warnings(), "ownstream"));
  }
}

TEST(SizeChange, ThatTakesALaterElementPastTheLimitLeavesTheOldSetting) {
  Harness harness("gpurotate canvas=expand ! gpurotate angle=1 canvas=expand");
  const Picture input = noise("GRAY8", 16384, 2);
  const Picture before = harness.process(input);
  harness.set("angle=1");
  EXPECT_TRUE(same(harness.process(input), before));
  EXPECT_TRUE(one_says(harness.take_warnings(), "ownstream"));
}

TEST(SizeChange, InTheMiddleOfACapsQueryLeavesTheInputAcceptable) {
  // In the second chain, the answer from downstream goes with the new setting only.
  for (const bool both_turn : {false, true}) {
    Harness harness("gpuflip ! gpuflip name=second", both_turn ? "video/x-raw,width=64" : "video/x-raw");
    harness.process(sample_picture());
    std::function<void()> turn = [&] {
      harness.set("video-direction=90r");
      if (both_turn) harness.set_downstream("video/x-raw,width=48");
      std::jthread([&] { EXPECT_EQ(harness.process(sample_picture()).width, 48); }).join();
    };
    const auto turn_once = [](GstPad*, GstPadProbeInfo* info, gpointer data) {
      auto& action = *static_cast<std::function<void()>*>(data);
      if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) == GST_QUERY_CAPS && action)
        std::exchange(action, nullptr)();
      return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(
        own(gst_element_get_static_pad(harness.element(), "src")).get(),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH),
        turn_once, &turn, nullptr);
    const auto answer =
        own(gst_pad_peer_query_caps(harness.raw()->srcpad, parse_caps(caps_of(sample_picture())).get()));
    EXPECT_FALSE(turn);
    EXPECT_FALSE(gst_caps_is_empty(answer.get())) << both_turn;
  }
}

TEST(SizeChange, OnEveryFrameBehindAQueue) {
  constexpr int kFrames = 200;
  for (int round = 0; round < 3; ++round) {
    Pipeline pipeline("videotestsrc num-buffers=" + std::to_string(kFrames) +
                      " ! video/x-raw,format=I420,width=64,height=48,framerate=25/1 ! queue "
                      "max-size-buffers=4 ! gpurotate canvas=expand ! fakesink");
    const auto angles = own(gst_interpolation_control_source_new());
    for (int frame = 0; frame < kFrames; ++frame) {
      gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(angles.get()), frame * kFrameTime,
                                         90 * (frame % 4));
    }
    gst_object_add_control_binding(
        GST_OBJECT(pipeline.element()),
        gst_direct_control_binding_new_absolute(GST_OBJECT(pipeline.element()), "angle", angles.get()));
    pipeline.run();
    EXPECT_EQ(pipeline.total("frames"), kFrames);
  }
}

}  // namespace
}  // namespace support
