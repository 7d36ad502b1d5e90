// gpublur's regions: from its property and from metas, also after other elements have moved them.

#include "support/checks.hpp"
#include "support/marks.hpp"

namespace support {
namespace {

using reference::BlurMethod;
using reference::noise;
using reference::Rectangle;
using reference::Where;

Owned<GstBuffer> with_region(Owned<GstBuffer> buffer, const Rectangle& box, const char* type = "face") {
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), type, box.x, box.y, box.width, box.height);
  return buffer;
}

Picture output_for(Harness& harness, Owned<GstBuffer> input) {
  const auto output = harness.process(std::move(input));
  return read_picture(output.get(), harness.output_caps().get());
}

Picture hidden(const Picture& input, std::vector<Rectangle> regions) {
  return blur(input, input.encoding, {.where = Where::inside, .regions = std::move(regions)});
}

TEST(Blur, JoinsEachFramesRegionsToTheFixedOnes) {
  const Picture input = noise("NV12", 64, 48);
  Harness harness("gpublur sigma=2 where=inside regions=<1,1,9,9>");
  harness.set_input(caps_of(input));
  for (const bool pooled : {false, true}) {
    const auto frame = [&] { return pooled ? harness.pooled(input) : buffer_of(input); };
    EXPECT_TRUE(same(output_for(harness, with_region(with_region(frame(), {31, 5, 7, 7}), {-4, 40, 20, -1})),
                     hidden(input, {{1, 1, 9, 9}, {31, 5, 7, 7}, {0, 40, 16, 8}})));
    EXPECT_TRUE(same(output_for(harness, frame()), hidden(input, {{1, 1, 9, 9}})));
  }
}

TEST(Blur, SkipsNoneOfThousands) {
  const Picture input = noise("GRAY8", 300, 120);
  Harness harness("gpublur sigma=2 where=inside");
  harness.set_input(caps_of(input));
  auto buffer = buffer_of(input);
  std::vector<Rectangle> regions;
  for (int i = 0; i < 4000; ++i)
    buffer = with_region(std::move(buffer), regions.emplace_back(Rectangle{i % 100 * 3, i / 100 * 3, 1, 2}));
  EXPECT_TRUE(same(output_for(harness, std::move(buffer)), hidden(input, regions)));
}

TEST(Blur, TakesOnlyMetasWithItsLabel) {
  const Picture input = noise("RGB", 64, 48);
  Harness harness("gpublur sigma=2 where=inside region-label=plate regions=<50,0,9,9>");
  harness.set_input(caps_of(input));
  const auto frame = [&] {
    return with_region(with_region(buffer_of(input), {0, 0, 9, 9}), {20, 20, 9, 9}, "plate");
  };
  EXPECT_TRUE(same(output_for(harness, frame()), hidden(input, {{50, 0, 9, 9}, {20, 20, 9, 9}})));
  g_object_set(harness.element(), "region-label", nullptr, nullptr);
  EXPECT_TRUE(
      same(output_for(harness, frame()), hidden(input, {{50, 0, 9, 9}, {20, 20, 9, 9}, {0, 0, 9, 9}})));
}

TEST(Blur, HidesRegionsOfInterestWhereverTheyHaveMoved) {
  REQUIRE_ELEMENTS("videocrop");
  expect_hidden_after_each_movement(
      [](Owned<GstBuffer> buffer, const Rectangle& box) { return with_region(std::move(buffer), box); });
}

TEST(Blur, IgnoresRegionsThatAreNotRectangles) {
  const Picture input = noise("GRAY8", 64, 48);
  Harness harness("gpublur sigma=2 where=inside regions=<1,2,30,20>");
  for (const auto& [regions, words] :
       {std::pair("<1,2,3>", "has 3 numbers"), {"<0,0,9,9,5,5,-1,4>", "negative"}}) {
    harness.set(std::string("regions=") + regions);
    EXPECT_TRUE(one_says(harness.take_warnings(), words));
    EXPECT_TRUE(same(harness.process(input), hidden(input, {{1, 2, 30, 20}})));
  }
}

TEST(Blur, WarnsAtTheStartOfRegionsThatALaunchLineGotWrong) {
  Pipeline pipeline(between_app_elements("gpublur sigma=2 where=inside regions=<1,2,3>"));
  pipeline.run({sample_picture()});
  EXPECT_TRUE(one_says(pipeline.take_warnings(), "has 3 numbers"));
}

TEST(Blur, WarnsOnceOfAMedianThatIsTooLarge) {
  const Picture input = sample_picture();
  Harness harness("gpublur size=31 method=median");
  for (int frame = 0; frame < 3; ++frame)
    EXPECT_TRUE(same(harness.process(input), blur(input, "NV12", {BlurMethod::median, 15})));
  EXPECT_TRUE(one_says(harness.take_warnings(), "at most 15"));
}

TEST(Blur, PassesTheBufferOnIfItWouldChangeNothing) {
  for (const std::string settings : {"sigma=0", "method=box size=1", "method=sharpen amount=0"}) {
    const ScopedOwnMemory own_memory;
    Harness harness("gpublur " + settings);
    EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
    EXPECT_EQ(harness.total("uploads"), 0) << settings;
  }
}

TEST(WholeJob, CostsOneUploadAndOneDownload) {
  const ScopedOwnMemory own_memory;
  Pipeline pipeline(between_app_elements(
      "gpuscale ! video/x-raw,width=32 ! gpuwarp matrix=<1,0,-2,0,1,-4,0,0,1> sampling=buffer ! "
      "gpulevels ! gpublur sigma=0.8 ! gpucanny ! gpumorphology"));
  const Picture moved =
      warp(scale(sample_picture(), "NV12", {{32, 24}}), "NV12", {.matrix = {1, 0, -2, 0, 1, -4, 0, 0, 1}});
  const Picture edges = canny(blur(levels(moved, "NV12", {}), "NV12", {.sigma = 0.8}), "NV12");
  EXPECT_TRUE(same(pipeline.run({sample_picture()}).at(0), morphology(edges, "NV12", {})));
  EXPECT_EQ(std::pair(pipeline.total("uploads"), pipeline.total("downloads")),
            std::pair(uint64_t{1}, uint64_t{1}));
}

}  // namespace
}  // namespace support
