// Regions as metas: those that gpublobs and gpumotion give, and what gpublur and gpudraw make of them.
#include "support/checks.hpp"
#include "support/marks.hpp"

namespace support {
namespace {

using reference::flat;
using reference::noise;
using reference::Rectangle;
using reference::Where;

struct Marked {
  Rectangle box;
  std::string label = "face";
  double confidence = -1;
};

Picture output_for(Harness& harness, const Picture& input, const std::vector<Marked>& regions,
                   std::optional<int> frame = {}) {
  harness.set_input(caps_of(input));
  auto buffer = frame ? stamped(buffer_of(input), *frame) : buffer_of(input);
  for (const auto& [box, label, confidence] : regions) {
    auto* meta = gst_buffer_add_video_region_of_interest_meta(buffer.get(), label.c_str(), box.x, box.y,
                                                              box.width, box.height);
    if (confidence >= 0)
      gst_video_region_of_interest_meta_add_param(
          meta, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, confidence, nullptr));
  }
  const auto output = harness.process(std::move(buffer));
  return read_picture(output.get(), harness.output_caps().get());
}

std::vector<reference::Blob> found_on(GstBuffer* buffer, const char* type) {
  std::vector<reference::Blob> all;
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &position,
                                                          GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
    EXPECT_STREQ(g_quark_to_string(region->roi_type), type);
    auto& blob = all.emplace_back();
    std::tie(blob.x, blob.y, blob.width, blob.height) =
        std::tuple(region->x, region->y, region->w, region->h);
    EXPECT_TRUE(gst_structure_get(gst_video_region_of_interest_meta_get_param(region, "gpufilters"), "area",
                                  G_TYPE_UINT, &blob.area, "center-x", G_TYPE_DOUBLE, &blob.centre_x,
                                  "center-y", G_TYPE_DOUBLE, &blob.centre_y, nullptr));
  }
  return all;
}

/// Around the pixels in which two pictures' first components differ.
Rectangle changed_part(const Picture& a, const Picture& b) {
  return white_bounds(
      from_levels(reference::Plane::of(
                      a.width, a.height,
                      [&](int x, int y) { return a.components[0](x, y) != b.components[0](x, y) ? 255 : 0; }),
                  "GRAY8"));
}

TEST(Blobs, RideOnTheirFrameAndTheirMeasuresMoveWithIt) {
  REQUIRE_ELEMENTS("videocrop");
  const Picture input = fill(marked_picture(), ~0U, Where::inside, {{40, 30, 6, 6}, {60, 2, 2, 2}});
  for (const char* description :
       {"gpublobs", "gpublobs ! gpuflip method=clockwise", "videocrop left=8 top=2 ! gpublobs ! gpugray",
        "gpublobs ! gpuscale method=nearest ! video/x-raw,width=128"}) {
    Harness harness(std::string(description) + " ! identity");
    harness.set_input(caps_of(input));
    const auto output = harness.process(buffer_of(input));
    std::vector<reference::Blob> want = blobs(luma(read_picture(output.get(), harness.output_caps().get())));
    want.pop_back();  // It was too small.
    EXPECT_EQ(found_on(output.get(), "blob"), want) << description;
  }
}

TEST(Blobs, AreAllCountedAndTheLargestKept) {
  const ScopedOwnMemory own_memory;
  Harness harness("gpublobs max-regions=1 min-area=1 post-messages=true");
  const Picture input = fill(marked_picture(), ~0U, Where::inside, {{0, 0, 1, 1}});
  EXPECT_TRUE(same(harness.process(input), input));
  const auto message = harness.next_message("gpublobs");
  EXPECT_EQ(field_of(message.get(), "count") + " " + field_of(message.get(), "timestamp"), "2 0");
  EXPECT_EQ(g_value_get_uint(gst_value_array_get_value(gst_structure_get_value(message.get(), "area"), 0)),
            240);
  EXPECT_EQ(gst_value_array_get_size(gst_structure_get_value(message.get(), "center-x")), 1);
  EXPECT_EQ(harness.total("downloads"), 0);
}

TEST(Motion, TellsOfItsStartAndItsEndAndForgetsAtAFlush) {
  const Picture still = flat("NV12", 96, 64, 0xff405060),
                moved = fill(still, ~0U, Where::inside, {{20, 20, 16, 16}});
  Harness harness("gpumotion gap=0.2");
  for (int frame = 0; frame < 20; ++frame)
    EXPECT_TRUE(same(harness.process(frame == 10 ? moved : still), frame == 10 ? moved : still));
  for (const auto& [moving, frame] : {std::pair("true", 10), {"false", 15}}) {
    const auto message = harness.next_message("gpumotion");
    EXPECT_EQ(field_of(message.get(), "moving") + field_of(message.get(), "timestamp"),
              moving + std::to_string(frame * kFrameTime));
  }
  EXPECT_EQ(found_on(harness.process(stamped(buffer_of(moved), 20)).get(), "motion").size(), 1);
  harness.flush();
  EXPECT_TRUE(found_on(harness.process(stamped(buffer_of(moved), 0)).get(), "motion").empty());
  harness.set("ignore=<1,2,3>");
  EXPECT_TRUE(one_says(harness.take_warnings(), "ignore has 3 numbers"));
}

TEST(Hiding, IsTheDefaultInsideRegionsWithAMarginAndAHold) {
  const Picture input = noise("NV12", 96, 64), hidden = hide(input, {{16, 6, 48, 38}, {0, 50, 9, 9}}),
                fixed = hide(input, {{0, 50, 9, 9}});
  const std::vector<Marked> face = {{{20, 10, 40, 30}}};
  Harness harness("gpublur where=inside regions=<0,50,9,9>");
  EXPECT_TRUE(same(output_for(harness, input, face, 0), hidden, 1));
  EXPECT_TRUE(same(output_for(harness, input, {}, 12), hidden, 1));
  EXPECT_TRUE(same(output_for(harness, input, {}, 13), fixed, 1));

  output_for(harness, input, face, 14);
  EXPECT_TRUE(same(output_for(harness, input, {}, 13), fixed, 1)) << "time went backward";
  output_for(harness, input, face, 14);
  harness.flush();
  EXPECT_TRUE(same(output_for(harness, input, {}, 15), fixed, 1));
  output_for(harness, input, face, 16);
  const Picture larger = noise("NV12", 192, 128);
  EXPECT_TRUE(same(output_for(harness, larger, {}, 17), hide(larger, {{32, 12, 96, 76}, {0, 50, 9, 9}}), 1));
}

TEST(Hiding, AGivenStrengthHasNoMarginOrHoldUnlessAsked) {
  const Picture input = noise("GRAY8", 96, 64);
  const auto blurred = [&](const Rectangle& box) {
    return blur(input, "GRAY8", {.where = Where::inside, .regions = {box}});
  };
  Harness harness("gpublur where=inside sigma=2");
  EXPECT_TRUE(same(output_for(harness, input, {{{20, 10, 40, 30}}}), blurred({20, 10, 40, 30})));
  EXPECT_TRUE(same(output_for(harness, input, {}), input));
  harness.set("margin=0.05 hold=0.04");
  output_for(harness, input, {{{20, 10, 40, 30}}});
  EXPECT_TRUE(same(output_for(harness, input, {}), blurred({18, 8, 44, 34})));
  EXPECT_TRUE(same(output_for(harness, input, {}), input));
}

TEST(Hiding, AHundredThousandRegionsAreHeldAsOne) {
  const Picture input = flat("GRAY8", 700, 600, ~0U);
  std::vector<Marked> specks = {{{-5, G_MAXINT, G_MAXINT, -1}}, {{G_MININT, 0, 9, 9}}};
  for (int i = 0; i < 100000; ++i) specks.push_back({{i % 400, i / 400 * 2, 1, 1}});
  Harness harness("gpublur where=inside method=fill");
  const Picture first = output_for(harness, input, specks);
  EXPECT_EQ(std::ranges::count(first.components[0].values, 0), 100000);
  EXPECT_EQ(output_for(harness, input, {}).components[0](399, 497), 0);
  Harness drawing("gpudraw labels=false color=0xff000000", "video/x-raw,format=GRAY8");
  EXPECT_TRUE(same(output_for(drawing, input, specks), first));
}

TEST(Drawing, TouchesOnlyTheBoxesOfItsLabelAndAddsColourToGray) {
  const Picture input = noise("RGB", 96, 64);
  Harness harness("gpudraw color=0xff00ff00 thickness=3 labels=false region-label=car");
  EXPECT_TRUE(same(output_for(harness, input, {{{5, 5, 20, 20}}, {{-4, 30, 50, 20}, "car"}}),
                   outline(input, {-4, 30, 50, 20}, 3, 0xff00ff00)));
  EXPECT_EQ(harness.process(sample_picture("GRAY8")).format().name, "BGRx");
}

TEST(Drawing, ALabelIsAnyTextAndStaysInsideTheFrame) {
  const Picture input = flat("RGB", 640, 360, 0xff000000);
  Harness harness("gpudraw");
  const auto label_width = [&](const std::string& label, double confidence = -1) {
    const Rectangle part =
        changed_part(input, output_for(harness, input, {{{636, 0, 4, 4}, label, confidence}}));
    EXPECT_EQ(std::tuple(part.x + part.width, part.y), std::tuple(640, 0));
    EXPECT_LT(part.height, 30);
    return part.width;
  };
  const int plain = label_width("cat");
  EXPECT_GT(plain, 15);
  EXPECT_GT(label_width("<b>cat</b>"), 2 * plain);
  EXPECT_GT(label_width("cat", 0.87), plain + 15);
  EXPECT_GT(label_width("a\nb\xff猫"), plain);
  EXPECT_LE(label_width(std::string(100000, 'W')), 320);
  EXPECT_EQ(label_width(""), 4);
}

TEST(Drawing, BlendsTextFromUpstreamWhileFramesStayOnTheDevice) {
  REQUIRE_ELEMENTS("textoverlay");
  const ScopedOwnMemory own_memory;
  const std::string chain = "gpuflip ! textoverlay text=Gate font-desc=40";
  const Picture input = reference::scene("RGBx", 320, 240);
  Pipeline stock(between_app_elements(chain)), ours(between_app_elements(chain + " ! gpudraw name=draw"));
  watch_output(ours.element("draw"), [](GstBuffer* buffer) {
    EXPECT_EQ(gst_buffer_get_video_overlay_composition_meta(buffer), nullptr);
  });
  const Picture want = stock.run({input}).at(0);
  EXPECT_FALSE(same(want, flip(input, "RGBx"), 50));
  EXPECT_TRUE(same(ours.run({input, input}).at(1), want, 3));
  EXPECT_EQ(std::pair(ours.total("uploads"), ours.total("downloads")), std::pair(uint64_t{2}, uint64_t{2}));
}

}  // namespace
}  // namespace support
