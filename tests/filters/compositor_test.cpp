// Laying pictures over one another.
#include "filters/compositor.hpp"

#include <list>
#include <random>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::cutout;
using reference::noise;
using Layers = std::vector<reference::Layer>;
using Ground = reference::Background;
using Way = reference::Blending;

class Compositing : public FilterTest {
 protected:
  void TearDown() override {
    compositor_.reset();
    FilterTest::TearDown();
  }

  Picture composed(const Layers& given, const Encoding& to, Size size, Ground ground = Ground::black,
                   const Placement& from = {}, const Placement& into = {}) {
    if (!compositor_) compositor_.emplace(*engine);
    const DeviceFrame target(*engine, to, size, into);
    std::list<DeviceFrame> frames;
    std::list<PlainSource> sources;
    const auto plain = [&](const Picture& picture) {
      const Frame frame = frames.emplace_back(*engine, picture, from).frame();
      sources.emplace_back(*engine).expect(frame.info);
      return sources.back().take(frame);
    };
    std::vector<Layer> layers;
    for (const auto& [picture, place, alpha, blending, masks] : given) {
      layers.push_back(
          {plain(picture),
           {{place.x, place.y, place.width, place.height}, alpha, static_cast<Blending>(blending)}});
      for (const Picture& mask : masks) layers.back().masks.push_back(plain(mask));
    }
    compositor_->stage(layers, target.frame().info, static_cast<Background>(ground));
    for (PlainSource& source : sources) source.run();
    compositor_->run(target.frame());
    return target.read({255, kSourceFiller});
  }

  /// Colours count by their alpha, since a nearly clear pixel's are a ratio of small numbers.
  void expect_composite(const Layers& layers, const Encoding& to, Size size, Ground ground = Ground::black,
                        const Placement& from = {}, const Placement& into = {}) {
    const auto weighted = [](Picture picture) {
      if (!picture.format().has_alpha() || picture.format().chroma_width > 1) return picture;
      for (int c = 0; c < 3; ++c) {
        for (size_t i = 0; i < picture.components[c].values.size(); ++i) {
          int& value = picture.components[c].values[i];
          value = reference::divide_rounded(int64_t{value} * picture.components[3].values[i],
                                            picture.format().max_sample());
        }
      }
      return picture;
    };
    EXPECT_EQ(
        difference(weighted(composed(layers, to, size, ground, from, into)),
                   weighted(storable(composite(layers, to, size, ground))), tolerance_for(*to.format, 1)),
        "")
        << layers.back().picture << " into " << to_string(to) << from << into;
  }

 private:
  std::optional<Compositor> compositor_;
};

/// Side by side, four in a row.
Layers wall(const Encoding& encoding, int count, Size picture, Size cell) {
  Layers layers;
  for (int i = 0; i < count; ++i)
    layers.push_back({noise(encoding, picture.width, picture.height, i),
                      {i % 4 * cell.width, i / 4 * cell.height, cell.width, cell.height}});
  return layers;
}

TEST_P(Compositing, AScaledPictureHasGpuscalesBytes) {
  for (const auto& [from, to] : {std::pair("NV12", "NV12"),
                                 {"I420", "NV12"},
                                 {"NV12", "RGB"},
                                 {"BGRx", "BGRx"},
                                 {"YUY2", "YUY2"},
                                 {"P010_10LE", "NV12"},
                                 {"RGB", "P010_10LE"},
                                 {"GRAY8", "GRAY8"}}) {
    const Picture picture = noise(from, 301, 77);
    for (const Size size : {Size{100, 30}, {402, 90}, {4, 2}}) {
      EXPECT_EQ(difference(composed({{picture, {0, 0, size.width, size.height}}}, to, size),
                           scale(picture, to, {.size = size})),
                "")
          << picture << " to " << to << " " << size.width;
    }
  }
}

TEST_P(Compositing, AnyFormatLiesOnAnyOther) {
  constexpr std::array kFormats = {"GRAY8", "NV12", "I420",  "YUY2",      "RGB",    "BGRx", "RGBA",
                                   "AYUV",  "A420", "RGB16", "P010_10LE", "ARGB64", "v210"};
  for (const char* from : kFormats) {
    for (const char* to : kFormats) {
      expect_composite({{reference::opaque(noise(to, 150, 41)), {0, 0, 150, 41}},
                        {cutout(from, 53, 21), {7, 3, 53, 21}, 0.8},
                        {cutout(from, 70, 33, 1), {80, 16, 48, 20}}},
                       to, {150, 41});
    }
  }
}

TEST_P(Compositing, FramesMayLieInAnyWay) {
  for (const Placement& placement : kPlacements) {
    for (const char* format : {"NV12", "RGBA", "RGB"}) {
      Layers layers = wall(format, 3, {90, 40}, {44, 20});
      layers.push_back({noise(format, 40, 20), {8, 18, 40, 20}, 0.5});
      expect_composite(layers, format, {137, 39}, Ground::white, placement,
                       placement.crop_x % 2 ? Placement{} : placement);
    }
  }
}

TEST_P(Compositing, BackgroundsOperatorsAndMasksFollowTheReference) {
  std::mt19937 random(5);
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (unsigned round = 0; round < 60; ++round) {
    Layers layers;
    for (int count = between(1, 4); count > 0; --count) {
      const Picture picture =
          cutout(between(0, 1) ? "RGBA" : "BGR", between(40, 170), between(20, 50), round);
      const reference::Rectangle place{between(-30, 120), between(-10, 30), picture.width, picture.height};
      layers.push_back(
          {picture, place, between(0, 1) ? 1 : between(1, 9) / 10.0, static_cast<Way>(between(0, 2))});
      for (int masks = between(-2, 2); masks > 0; --masks)
        layers.back().masks.push_back(noise(masks == 1 ? "GRAY8" : "NV12", place.width, place.height, round));
    }
    expect_composite(layers, "RGBA", {141, 45}, static_cast<Ground>(round % 4));
  }
}

TEST_P(Compositing, ASmallMaskIsStretchedOverItsPicture) {
  for (const char* mask : {"GRAY8", "I420", "RGBA"})
    expect_composite(
        {{noise("RGB", 100, 40), {4, 2, 100, 40}, 1, Way::over, {reference::opaque(noise(mask, 16, 16))}}},
        "RGB", {120, 50});
}

TEST_P(Compositing, ThereMayBeMorePicturesThanAKernelHasSources) {
  for (const char* format : {"NV12", "RGBA"}) {
    expect_composite(wall(format, 41, {70, 30}, {32, 12}), format, {128, 132});
    expect_composite(wall(format, 41, {32, 12}, {32, 12}), format, {128, 132});
  }
}

TEST_P(Compositing, OnlyWhatShowsOfAHugePictureIsMade) {
  const Picture picture = noise("RGB", 40, 30);
  const Picture whole = scale(picture, "RGB", {.size = {400, 300}});
  EXPECT_EQ(difference(composed({{picture, {-123, -77, 400, 300}}}, "RGB", {150, 40}),
                       crop(whole, {123, 77, 150, 40}), 1),
            "");
  const Picture flat = reference::flat("RGB", 40, 30, 0xff4080c0);
  EXPECT_EQ(composed({{flat, {-1000000000, -5000, INT32_MAX, 16384}}}, "RGB", {40, 30}), flat);
  // So many taps are too many for the batch.
  expect_composite({{noise("NV12", 900, 40), {10, 10, 4, 2}}, {noise("RGBA", 900, 9), {20, 10, 3, 3}}},
                   "NV12", {40, 20});
}

TEST_P(Compositing, APictureTakesTheFramesLight) {
  Encoding hdr("P010_10LE", reference::Range::limited, reference::Matrix::bt2020);
  hdr.light = {reference::Transfer::pq, true};
  const Picture gray = reference::flat("RGBA", 20, 10, 0xffc0c0c0);
  const Picture bright = composed({{gray, {0, 0, 40, 20}}}, hdr, {40, 20});
  EXPECT_EQ(difference(bright, relight(reference::flat("RGBA", 40, 20, 0xffc0c0c0), hdr), 4), "");
  EXPECT_EQ(difference(composed({{bright, {0, 0, 40, 20}}}, "RGB", {40, 20}), relight(bright, "RGB"), 2), "");
}

TEST_P(Compositing, EachKernel) {
  Layers layers = wall("NV12", 2, {50, 21}, {20, 10});
  layers.push_back({cutout("RGBA", 30, 12), {3, 5, 21, 9}, 0.7, Way::over, {noise("GRAY8", 8, 8)}});
  layers.push_back({cutout("RGBA", 9, 7), {-2, 9, 9, 7}});
  expect_composite(layers, "NV12", {43, 15}, Ground::checker, kTight, kTight);
}

TEST(Arrangement, PiecesAreExactlyWhatNoCoverLiesOn) {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int round = 0; round < 200; ++round) {
    std::vector<Rectangle> covers(between(0, 6));
    for (Rectangle& cover : covers) cover = {between(0, 12), between(0, 12), between(0, 12), between(0, 12)};
    const std::vector<Rectangle> pieces = uncovered({2, 2, 12, 12}, covers);
    for (int i = 0; i < 16 * 16; ++i) {
      const auto holds = [i](const Rectangle& area) {
        return !is_empty(overlap(area, {i % 16, i / 16, 1, 1}));
      };
      ASSERT_EQ(std::ranges::count_if(pieces, holds),
                holds({2, 2, 12, 12}) && std::ranges::none_of(covers, holds));
    }
  }
}

TEST(Arrangement, AGridCentresEachPictureAndMindsItsPixelsShape) {
  const Geometry frame{1920, 1080, {}, true};
  EXPECT_EQ(place_in_grid(4, 5, 0, {1280, 720}, frame), (Rectangle{640, 630, 640, 360}));
  EXPECT_EQ(place_in_grid(1, 2, 1, {720, 576, {64, 45}}, frame), (Rectangle{480, 540, 960, 540}));
  EXPECT_TRUE(is_empty(place_in_grid(0, 64, 64, {64, 64}, {16, 16})));
  EXPECT_EQ(place_freely({INT32_MAX, 5, 300, 100}, true, {64, 64}, {}), (Rectangle{INT32_MAX, 5, 100, 100}));
  EXPECT_EQ(place_freely({0, 0, -1, -1}, false, {720, 576, {64, 45}}, {}), (Rectangle{0, 0, 1024, 576}));
}

RUN_ON_EACH_TARGET(Compositing);

}  // namespace
}  // namespace gpufilters::test
