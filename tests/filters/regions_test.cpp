// Finding regions, hiding them and drawing them.
#include <random>

#include "filters/blobs.hpp"
#include "filters/blur.hpp"
#include "filters/draw.hpp"
#include "filters/motion.hpp"
#include "filters/prepared.hpp"
#include "filters/rig.hpp"
#include "os/environment.hpp"

namespace gpufilters::test {
namespace {

using reference::noise;
using Areas = std::vector<reference::Rectangle>;

Rectangle ours(const reference::Rectangle& area) { return {area.x, area.y, area.width, area.height}; }

/// One of each way in which samples lie.
constexpr std::array kLayouts = {"GRAY8", "NV12", "I420",      "YUY2",      "RGB",    "BGRx",
                                 "RGBA",  "A420", "P010_10LE", "GRAY16_BE", "ARGB64", "v210"};

class RegionFilter : public FilterTest {
 protected:
  void SetUp() override {
    if (GetParam() == Target::OpenClGpuShape && os::variable("POCL_WORK_GROUP_METHOD") == "cbs")
      GTEST_SKIP() << "By its method cbs, PoCL 6 miscompiles a GPU's kernels for blobs.";
    FilterTest::SetUp();
  }

  void check_blobs(const Picture& input, const BlobSettings& settings, const Placement& placement = {}) {
    const DeviceFrame source(*engine, input, placement);
    auto& made = filter(blobs_, source, settings);
    made.run({source.frame(), std::nullopt}, settings);
    engine->queue().finish();
    const FoundBlobs found = made.filter.found();
    std::vector<reference::Blob> got;
    for (const auto& [box, area, centre] : found.kept)
      got.push_back({box.x, box.y, box.width, box.height, static_cast<int>(area), centre.x, centre.y});

    reference::Plane levels = luma(input);
    for (int& level : levels.values) level = (level > settings.threshold) != settings.invert ? 255 : 0;
    std::vector<reference::Blob> want = blobs(levels, 127, settings.connectivity == Connectivity::Eight);
    std::erase_if(want, [&](const reference::Blob& blob) {
      return blob.area < settings.min_area || (settings.max_area > 0 && blob.area > settings.max_area);
    });
    EXPECT_EQ(found.count, want.size()) << input;
    want.resize(std::min<size_t>(want.size(), settings.max_regions));
    EXPECT_EQ(got, want) << input;
  }

  Picture blurred(const Picture& input, BlurSettings settings, const Areas& areas,
                  const Placement& placement = {}, bool in_place = true) {
    settings.is_automatic = true;
    std::vector<Rectangle> regions;
    std::ranges::transform(areas, std::back_inserter(regions), ours);
    const DeviceFrame source(*engine, input, placement),
        apart(*engine, input.encoding, input.size(), placement);
    const DeviceFrame& target = in_place ? source : apart;
    auto& made = filter(blur_, source, settings);
    made.stage(regions, settings);
    made.run({.source = source.frame(), .target = target.frame(), .regions = regions}, settings);
    return target.read({255, kSourceFiller});
  }

  Picture drawn(const Picture& input, const Drawing& drawing, const Placement& placement = {}) {
    const DeviceFrame frame(*engine, input, placement);
    auto& made = filter(draw_, frame, {});
    made.stage(drawing);
    made.run(frame.frame(), frame.frame(), {});
    return frame.read({255, kSourceFiller});
  }

  /// At 25 frames a second.
  std::vector<Blob> motion_in(const Picture& input, const MotionSettings& settings = {},
                              Picture* output = nullptr) {
    const DeviceFrame source(*engine, input, kTight), target(*engine, input.encoding, input.size(), kTight);
    auto& made = filter(motion_, source, settings);
    made.run({source.frame(), target.frame()}, settings, 0.04);
    const Picture shown = target.read({255, kSourceFiller});
    if (output != nullptr) *output = shown;
    return made.filter.found();
  }

 private:
  template <typename Filter>
  Prepared<Filter>& filter(std::optional<Prepared<Filter>>& kept, const DeviceFrame& frame,
                           const typename Filter::Settings& settings) {
    if (!kept) kept.emplace(*engine);
    kept->prepare(frame.frame().info, frame.frame().info, settings);
    return *kept;
  }

  std::optional<Prepared<Blobs>> blobs_;
  std::optional<Prepared<Blur>> blur_;
  std::optional<Prepared<Draw>> draw_;
  std::optional<Prepared<MotionDetector>> motion_;
};
RUN_ON_EACH_TARGET(RegionFilter);

BlurSettings inside(BlurMethod method) { return {.method = method, .where = Where::Inside}; }

TEST_P(RegionFilter, BlobsOfAnySizeDensityAndLimitsEqualTheReference) {
  std::mt19937 random(27);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (unsigned round = 0; round < 60 && !HasFailure(); ++round) {
    const BlobLimits limits{round % 2 == 0 ? Connectivity::Eight : Connectivity::Four, below(2) * below(9),
                            below(2) * below(90), std::array{1, 7, 256, 65536}[below(4)]};
    check_blobs(noise(round % 5 == 0 ? kLayouts[round / 5] : "GRAY8", 1 + below(300), 1 + below(200), round),
                {limits, 60 + below(140), below(2) == 0}, kPlacements[round % kPlacements.size()]);
  }
}

TEST_P(RegionFilter, BlobsThatWindFillTheFrameOrAreAllAlike) {
  for (const Connectivity connectivity : {Connectivity::Four, Connectivity::Eight}) {
    check_blobs(reference::snake("GRAY8", 700, 500),
                {{connectivity}, luma(reference::snake("GRAY8", 700, 500))(0, 0)});
    check_blobs(reference::flat("GRAY8", 16384, 40, 0xffffffff),
                {{connectivity}});  // Its sum of x passes 32 bits.
    check_blobs(reference::flat("GRAY8", 70, 40, 0xff000000), {{connectivity}});
    for (const int cell : {1, 17})
      check_blobs(reference::checkerboard("GRAY8", 701, 503, cell), {{connectivity, 1, 0, 100}});
  }
}

TEST_P(RegionFilter, HidingKeepsOnlyMeansAndTheCoarserWins) {
  const Areas regions = {{131, 21, 41, 33}, {5, 7, 150, 43}, {-30, 45, 90, 90}, {190, 0, 500, 9},
                         {171, 70, 1, 1},   {9, 9, 0, 9},    {900, 0, 9, 9}};
  for (size_t i = 0; i < kLayouts.size(); ++i) {
    const Picture input = opaque(noise(kLayouts[i], 203, 77));
    for (const BlurMethod method : {BlurMethod::Gaussian, BlurMethod::Pixelate}) {
      EXPECT_EQ(
          difference(blurred(input, inside(method), regions, kPlacements[i % 7], i % 2 == 0),
                     hide(input, regions, method == BlurMethod::Pixelate), input.format().depth > 12 ? 4 : 1),
          "")
          << input;
    }
  }
  const Picture large = reference::scene("NV12", 1300, 1100);
  EXPECT_EQ(difference(blurred(large, inside(BlurMethod::Box), {{9, 5, 1280, 1090}}),
                       hide(large, {{9, 5, 1280, 1090}}), 1),
            "");
}

TEST_P(RegionFilter, HidingTakesNoColourFromClearPixelsOrTheOtherField) {
  Picture cut = reference::flat("RGBA", 64, 40, 0xff2080e0);
  for (size_t i = 0; i < cut.components[0].values.size(); i += 2) {
    cut.components[0].values[i] = 255;
    cut.components[3].values[i] = 0;
  }
  EXPECT_EQ(difference(blurred(cut, inside(BlurMethod::Gaussian), {{-6, 0, 70, 40}}),
                       reference::flat("RGBA", 64, 40, 0x802080e0), 1),
            "");
  const Picture fields =
      woven(reference::flat("NV12", 64, 20, 0xffe04020), reference::flat("NV12", 64, 20, 0xff2040e0));
  EXPECT_EQ(
      difference(blurred(fields, inside(BlurMethod::Gaussian), {{3, 3, 50, 30}}, {.is_interlaced = true}),
                 fields),
      "");
}

TEST_P(RegionFilter, FillPaintsInsideOutsideOrEverywhere) {
  const Areas regions = {{131, 21, 41, 33}, {-5, 7, 50, 43}, {150, 60, 90, 90}};
  for (const char* format : kLayouts) {
    const Picture input = noise(format, 203, 77);
    for (const Where where : {Where::Inside, Where::Outside, Where::Everywhere}) {
      EXPECT_EQ(
          difference(blurred(input, {.method = BlurMethod::Fill, .where = where, .fill_color = 0x80c04020},
                             regions, {}, where == Where::Inside),
                     fill(input, 0x80c04020, static_cast<reference::Where>(where), regions)),
          "")
          << input;
    }
  }
}

SharedBitmap random_bitmap(int width, int height, bool is_argb) {
  Bitmap made{width, height, is_argb,
              std::vector<int>(is_argb ? width * height : divide_up(width * height, 4))};
  std::ranges::generate(made.words, std::mt19937(width));
  return std::make_shared<Bitmap>(std::move(made));
}

TEST_P(RegionFilter, DrawsBoxesTextsAndPicturesInOrder) {
  const SharedBitmap picture = random_bitmap(70, 30, true), text = random_bitmap(41, 13, false);
  const Drawing drawing{{{{5, 7, 190, 65}, 3, 0xffff2000},
                         {{-9, 31, 150, 90}, 1, 0x8000ff40},
                         {{170, 1, 7, 9}, 4, 0xff0000ff},
                         {{300, 0, 5, 5}, 1, ~0U}},
                        {{text, 113, 27, 0xff203080}, {picture, 141, -3}}};
  for (size_t i = 0; i < kLayouts.size(); ++i) {
    const Picture input = opaque(noise(kLayouts[i], 203, 77));
    Picture want = input;
    for (const auto& [area, thickness, color] : drawing.boxes)
      want = outline(want, {area.x, area.y, area.width, area.height}, thickness, color);
    want = overlay(want, {113, 27, 41, 13}, [&](int x, int y) {
      const unsigned coverage = std::to_integer<unsigned>(std::as_bytes(std::span(text->words))[41 * y + x]);
      const auto part = [&](unsigned ground) { return ground + ((255 - ground) * coverage + 127) / 255; };
      return 0xff000000 | part(0x20) << 16 | part(0x30) << 8 | part(0x80);
    });
    want = overlay(want, {141, -3, 70, 30}, [&](int x, int y) { return picture->words[70 * y + x]; });
    EXPECT_EQ(difference(drawn(input, drawing, kPlacements[i % 7]), want, tolerance_for(input.format(), 2)),
              "")
        << input;
  }
}

TEST_P(RegionFilter, DrawingSuitsClearAndHdrFrames) {
  const Drawing all{{{{0, 0, 8, 8}, 4, 0x80ff0000}}};
  EXPECT_EQ(difference(drawn(reference::flat("RGBA", 8, 8, 0x0000ff00), all),
                       reference::flat("RGBA", 8, 8, 0x80ff0000)),
            "");
  Encoding hdr("ARGB64");
  hdr.light = {reference::Transfer::pq, true};
  const SharedBitmap white = std::make_shared<Bitmap>(Bitmap{1, 1, true, {-1}});
  const Picture got =
      drawn(reference::flat(hdr, 8, 8, 0xff000000), {{{{0, 0, 4, 4}, 2, ~0U}}, {{white, 7, 7}}});
  for (const int at : {0, 7})
    EXPECT_NEAR(got.components[1](at, at) / 65535.0, 0.58, 0.004);  // 203 cd/m², by BT.2408.
}

/// A scene with a sensor's noise, and perhaps a thing before it.
Picture camera(const char* format, unsigned frame, std::optional<reference::Rectangle> thing = {},
               double gain = 1) {
  static const Picture scene = reference::scene("RGB", 162, 122);
  Picture seen = thing ? fill(scene, 0xffe02090, reference::Where::inside, {*thing}) : scene;
  std::mt19937 random(frame);
  for (reference::Plane& plane : seen.components) {
    for (int& value : plane.values)
      value = std::clamp(static_cast<int>(value * gain) + static_cast<int>(random() % 13) - 6, 0, 255);
  }
  return convert(seen, format);
}

TEST_P(RegionFilter, MotionIsWhatMovesAndNotNoiseOrLight) {
  for (const char* format : {"NV12", "RGB", "P010_10LE"}) {
    unsigned frame = 0;
    for (; frame < 24; ++frame)
      EXPECT_TRUE(motion_in(camera(format, frame, {},
                                   frame < 12   ? 1 + frame % 2 * 0.03
                                   : frame < 18 ? 0.55
                                                : 1.2))
                      .empty())
          << format << frame;
    for (int x = 8; x < 120; x += 12) {
      const std::vector<Blob> found = motion_in(camera(format, ++frame, {{x, 40, 24, 36}}, 1.2));
      ASSERT_EQ(found.size(), 1) << format << x;
      EXPECT_EQ(found[0].box, (Rectangle{x, 40, 24, 36}));
      EXPECT_EQ(found[0].area, 24 * 36);
      EXPECT_EQ(found[0].centre, (Point{x + 11.5, 57.5}));
    }
  }
}

TEST_P(RegionFilter, WhatStopsBecomesBackgroundAndLeavesNoGhost) {
  unsigned frame = 0;
  const auto frames_with_motion = [&](int count, std::optional<reference::Rectangle> thing) {
    int moving = 0;
    while (count-- > 0)
      moving += motion_in(camera("NV12", ++frame, thing), {.learning_time = 1}).empty() ? 0 : 1;
    return moving;
  };
  EXPECT_EQ(frames_with_motion(2, {{80, 20, 30, 30}}), 0);
  EXPECT_LE(frames_with_motion(40, {}), 9);
  EXPECT_EQ(frames_with_motion(40, {{20, 60, 30, 30}}), 25);
  EXPECT_LE(frames_with_motion(20, {}), 4);
}

TEST_P(RegionFilter, MotionHeedsItsLimitsAndGivesUpOnAnotherScene) {
  for (unsigned frame = 0; frame < 9; ++frame) motion_in(camera("NV12", frame));
  const Picture thing = camera("NV12", 9, {{40, 40, 24, 24}});
  EXPECT_TRUE(motion_in(thing, {.min_size = 0.21}).empty());
  EXPECT_EQ(motion_in(thing, {.min_size = 0.19}).size(), 1);
  EXPECT_EQ(motion_in(thing, {.ignored = {{-9, 0, 58, 999}}}).at(0).box, (Rectangle{52, 40, 12, 24}));
  EXPECT_TRUE(motion_in(flip(thing, "NV12", reference::Direction::vertical)).empty());
}

TEST_P(RegionFilter, EachKernel) {
  check_blobs(noise("NV12", 139, 19), {{Connectivity::Four, 1, 0, 1}}, kTight);
  const Picture input = opaque(noise("NV12", 35, 9));
  EXPECT_EQ(difference(blurred(input, inside(BlurMethod::Gaussian), {{3, 1, 40, 9}}, kTight),
                       hide(input, {{3, 1, 40, 9}}), 1),
            "");
  const Picture marked =
      drawn(input,
            {{{{1, 1, 34, 8}, 1, 0xc0ff0000}},
             {{random_bitmap(9, 5, false), 30, 5, ~0U}, {random_bitmap(5, 3, true), -1, 7}}},
            kTight);
  EXPECT_EQ(checksum(marked), 3994414387U);

  const MotionSettings masking{.output = MotionOutput::Mask};
  const Picture still = reference::flat("GRAY8", 45, 30, 0xff404040),
                black = reference::flat("GRAY8", 45, 30, 0xff000000);
  Picture mask = still;
  motion_in(still, masking);
  EXPECT_EQ(
      motion_in(fill(still, ~0U, reference::Where::inside, {{32, 8, 13, 12}}), masking, &mask).at(0).box,
      (Rectangle{32, 8, 13, 12}));
  EXPECT_EQ(difference(mask, fill(black, ~0U, reference::Where::inside, {{32, 8, 13, 12}})), "");
}

}  // namespace
}  // namespace gpufilters::test
