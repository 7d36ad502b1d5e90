// gpucolor: its file, and GstColorBalance.
#include <fstream>

#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

class Grading : public testing::Test {
 protected:
  std::string saved(const char* name, const std::string& text) const {
    const std::string path = folder / name;
    std::ofstream(path) << text;
    return "lut=" + path;
  }

  ScratchFolder folder;
  const reference::Lut lut = reference::Lut::sample(5);
  const Picture input = sample_picture("RGB");
};

TEST_F(Grading, BalancesAsVideobalanceDoes) {
  REQUIRE_ELEMENTS("videobalance");
  const Picture noise = reference::noise("NV12", 64, 48);
  for (const std::string settings :
       {"saturation=2 hue=-0.3", "contrast=1.7 brightness=-0.4", "contrast=0 saturation=0"})
    EXPECT_TRUE(same(Harness("gpucolor " + settings).process(noise),
                     Harness("videobalance " + settings).process(noise), 2))
        << settings;
}

TEST_F(Grading, PassesFramesOnWhileItIsBare) {
  const ScopedOwnMemory own_memory;
  Harness harness("gpucolor strength=0 " + saved("a.cube", lut.text()));
  EXPECT_TRUE(same(harness.process(input), input));
  EXPECT_EQ(harness.total("uploads"), 0);
  harness.set("strength=0.5");
  EXPECT_TRUE(same(harness.process(input), grade(input, "RGB", {.lut = &lut, .strength = 0.5}), 1));
  EXPECT_EQ(harness.process(sample_picture("GRAY8")).format().name, "BGRx");
}

TEST_F(Grading, ABadFileIsAnErrorAtTheStartAndAWarningLater) {
  const std::string cut = saved("cut.cube", "LUT_3D_SIZE 2\n0 0 0\n");
  std::filesystem::resize_file(saved("large.cube", "").substr(4), (128 << 20) + 1);
  for (const auto& [setting, words] : {std::pair(cut, "cut.cube:2: the file ends after 1 of its 8 rows"),
                                       {"lut=missing.cube", "missing.cube: the file cannot be read"},
                                       {"lut=" + folder / "large.cube", "128 MiB"}}) {
    Pipeline pipeline(between_app_elements("gpucolor " + setting));
    EXPECT_TRUE(pipeline.run({input}).empty());
    EXPECT_TRUE(one_says(pipeline.take_errors(), words));
  }
  Harness harness("gpucolor " + saved("a.cube", lut.text()));
  harness.set(cut);
  EXPECT_TRUE(one_says(harness.take_warnings(), "The old LUT stays"));
  EXPECT_TRUE(same(harness.process(input), grade(input, "RGB", {.lut = &lut}), 1));
}

TEST_F(Grading, PlaybinBalancesThroughIt) {
  REQUIRE_ELEMENTS("playbin pngenc pngdec");
  const std::string file = folder / "bars.png";
  Pipeline("videotestsrc num-buffers=1 ! pngenc ! filesink location=" + file).run();
  Pipeline pipeline("fakesrc num-buffers=0 ! fakesink playbin name=player uri=file://" + file +
                    " video-sink=\"gpucolor name=color ! fakesink\"");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PAUSED));
  GstColorBalance* player = GST_COLOR_BALANCE(pipeline.element("player"));
  for (const GList* each = gst_color_balance_list_channels(player); each != nullptr; each = each->next) {
    auto* channel = GST_COLOR_BALANCE_CHANNEL(each->data);
    if (g_str_equal(channel->label, "SATURATION"))
      gst_color_balance_set_value(player, channel, channel->min_value);
  }
  double saturation = 1;
  g_object_get(pipeline.element("color"), "saturation", &saturation, nullptr);
  EXPECT_NEAR(saturation, 0, 0.0011);  // playbin rounds toward the middle.
}

TEST_F(Grading, ChannelsFollowTheProperties) {
  const Harness harness("gpucolor");
  GstColorBalance* balance = GST_COLOR_BALANCE(harness.element());
  EXPECT_EQ(g_list_length(const_cast<GList*>(gst_color_balance_list_channels(balance))), 4);
  std::string told;
  g_signal_connect_swapped(balance, "value-changed",
                           G_CALLBACK(+[](std::string* text, GstColorBalanceChannel* channel, int value) {
                             *text += channel->label + std::to_string(value);
                           }),
                           &told);
  harness.set("contrast=1.25 hue=-1");
  EXPECT_EQ(told, "CONTRAST250HUE-1000");
}

}  // namespace
}  // namespace support
