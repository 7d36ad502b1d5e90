// Canny, binarize and the histogram: each setting, and the frames that are hardest for them.
#include <algorithm>
#include <climits>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::BinarizeSettings;
using reference::CannyMode;
using reference::CannySettings;
using reference::checkerboard;
using reference::flat;
using reference::Method;
using reference::noise;
using reference::Norm;
using reference::Plane;
using reference::scene;
using reference::snake;

Picture gray_picture(int width, int height, const std::function<int(int, int)>& level_at) {
  return from_levels(Plane::of(width, height, level_at), "GRAY8");
}

/// Noise in which about a third of the pixels are clear, in runs that do not follow the chroma grid.
Picture with_holes(const Encoding& encoding, int width, int height) {
  Picture picture = noise(encoding, width, height);
  for (int at = 0; int& alpha : picture.components.at(3).values) alpha = at++ / 5 % 3 == 0 ? 0 : alpha;
  return picture;
}

int count_white(const Picture& picture) {
  return static_cast<int>(std::ranges::count(picture.components[0].values, 255));
}

using CannyFilter = FilterTest;
RUN_ON_EACH_TARGET(CannyFilter);

TEST_P(CannyFilter, EveryBlurWidth) {
  const Picture input = noise("GRAY8", 131, 53);
  const Picture narrower_than_the_blur = noise("GRAY8", 6, 5);
  for (int twelfths = 0; twelfths <= 96; twelfths += twelfths < 18 ? 1 : 3) {
    const double sigma = twelfths / 12.0;
    check(CannySettings{40 / (1 + sigma * sigma), 200 / (1 + sigma * sigma), sigma}, input);
    check(CannySettings{0, 1, sigma}, narrower_than_the_blur);
  }
  check(CannySettings{.sigma = 1e-300}, input);
}

TEST_P(CannyFilter, TheBlurRoundsHalvesUp) {
  // Weights in eighths make halves common, and in so faint a picture one level moves an edge.
  const CannySettings eighths{0, 0, 0.527};
  ASSERT_EQ(reference::gaussian_taps(eighths.sigma), (std::vector{0, 32, 192, 32, 0}));
  const Plane random = noise("GRAY8", 131, 53).components[0];
  const Picture faint = gray_picture(131, 53, [&](int x, int y) { return 100 + random(x, y) % 8; });
  check(eighths, faint);
  check(CannySettings{.low_threshold = 0, .high_threshold = 0, .sigma = eighths.sigma, .aperture = 5}, faint);
}

TEST_P(CannyFilter, EveryApertureAndNorm) {
  // Black and white give the largest gradients, and the most ties between neighbours.
  const Plane random = noise("GRAY8", 131, 53).components[0];
  const Picture harsh = gray_picture(131, 53, [&](int x, int y) { return random(x / 3, y / 3) % 2 * 255; });
  for (const Picture& input : {scene("GRAY8", 150, 100), harsh}) {
    for (const auto& [aperture, gain] : {std::pair(3, 1), std::pair(5, 12), std::pair(7, 160)}) {
      for (const Norm norm : {Norm::l2, Norm::l1}) {
        for (const double sigma : {0, 1}) {
          check(CannySettings{30.5 * gain, 120.25 * gain, sigma, norm, aperture}, input);
          check(CannySettings{620.0 * gain, 300.0 * gain, sigma, norm, aperture}, input);
          check(CannySettings{0, 0, sigma, norm, aperture}, input);
          check(CannySettings{0, 100000, sigma, norm, aperture}, input);
        }
      }
    }
  }
}

TEST_P(CannyFilter, AGradientEqualToAThresholdIsNotAboveIt) {
  const Picture step = gray_picture(40, 20, [](int x, int) { return x < 20 ? 100 : 125; });
  for (const Norm norm : {Norm::l2, Norm::l1}) {
    EXPECT_EQ(count_white(rig->run(CannySettings{0, 100, 0, norm}, step, "GRAY8")), 0);
    EXPECT_EQ(count_white(rig->run(CannySettings{0, 99.999, 0, norm}, step, "GRAY8")), 20);
  }
}

TEST_P(CannyFilter, EveryGradientDirection) {
  const Picture rings = gray_picture(250, 250, [](int x, int y) {
    return std::abs(((x - 125) * (x - 125) + (y - 125) * (y - 125)) / 9 % 510 - 255);
  });
  for (const double sigma : {0.0, 1.0, 1.5}) check(CannySettings{10, 100, sigma}, rings);
}

TEST_P(CannyFilter, TracesToTheEndAndForgetsBetweenFrames) {
  const Picture seeded = snake("GRAY8", 960, 540);
  for (const Picture& input : {seeded, snake("GRAY8", 960, 540, false), noise("GRAY8", 960, 540),
                               flip(seeded, "GRAY8", reference::Direction::half_turn)}) {
    check(CannySettings{}, input);
  }
}

TEST_P(CannyFilter, SharesItsWorkByHowMuchOfTheDeviceAFrameFills) {
  const int units = engine->device().info().compute_units;
  for (const int rows_for_each_unit : {8, 16, 32, 48})
    check(CannySettings{}, noise("GRAY8", 1199, std::min(units * rows_for_each_unit, 16384)));
}

TEST_P(CannyFilter, TracesInEveryDirectionOnEveryAlignment) {
  for (int direction = 0; direction < 8; ++direction) {
    const Picture part = crop(snake("GRAY8", 260, 150), {direction % 4, direction, 255, 140});
    check(CannySettings{}, flip(part, "GRAY8", static_cast<reference::Direction>(direction)));
  }
}

TEST_P(CannyFilter, TracesEdgesThatTouchOnlyAtCorners) {
  for (const int slant : {1, -1}) {
    for (int phase = 0; phase < 4; ++phase) {
      // Faint diagonal steps, of which every other one is strong in a single place.
      check(CannySettings{20, 300, 0}, gray_picture(150, 100, [&](int x, int y) {
              const int stripe = (x + slant * y + 100 + phase) / 5;
              return stripe % 4 == 0 && y == 50 ? 255 : 100 + stripe % 2 * 20;
            }));
    }
  }
}

TEST_P(CannyFilter, TracesAThicketOfWeakEdges) {
  // Nearly every ridge is a candidate and very few are strong, so that trees merge from all sides.
  const Picture input = noise("GRAY8", 512, 256);
  for (const double high : {800, 950, 1050}) check(CannySettings{0, high, 0}, input);
  check(CannySettings{0, 260}, input);

  Picture grid = gray_picture(512, 256, [](int x, int y) { return 100 + (x / 2 + y / 2) % 2 * 30; });
  grid.components[0](511, 255) = 255;
  check(CannySettings{0, 200, 0}, grid);
  check(CannySettings{}, checkerboard("GRAY8", 512, 256));
}

TEST_P(CannyFilter, Normalizes) {
  const Plane random = noise("GRAY8", 45, 19).components[0];
  for (const int range : {1, 2, 3, 7, 63, 127, 200, 255, 256}) {
    const Picture dim =
        gray_picture(45, 19, [&](int x, int y) { return (256 - range) / 2 + random(x, y) % range; });
    for (const double sigma : {0, 1}) check(CannySettings{.sigma = sigma, .normalize = true}, dim);
  }
}

TEST_P(CannyFilter, PicksThresholdsThatCanBeSetAgain) {
  for (const Picture& input : {scene("GRAY8", 150, 100), noise("GRAY8", 37, 21), flat("GRAY8", 9, 9, 0),
                               checkerboard("GRAY8", 32, 32)}) {
    for (const int aperture : {3, 5, 7}) {
      for (const Norm norm : {Norm::l2, Norm::l1}) {
        const CannySettings automatic{.norm = norm, .aperture = aperture, .auto_threshold = true};
        check(automatic, input);
        const auto [low, high] = rig->picked_thresholds(automatic);
        EXPECT_DOUBLE_EQ(low, canny_thresholds(luma(input), automatic).low);
        EXPECT_DOUBLE_EQ(high, canny_thresholds(luma(input), automatic).high);
        EXPECT_EQ(rig->run(CannySettings{low, high, 1, norm, aperture}, input, "GRAY8"),
                  canny(input, "GRAY8", automatic));
      }
    }
  }
}

TEST_P(CannyFilter, MasksAndOverlaysInEveryFormat) {
  for (const reference::Format& format : reference::formats()) {
    const Picture input = noise(format.name, 35, 19);
    check(CannySettings{.mode = CannyMode::mask}, input);
    for (const unsigned color : {0xff00ff00U, 0x7f123456U, 0x00ffffffU}) {
      check(CannySettings{.mode = CannyMode::overlay, .edge_color = color}, input);
    }
  }
}

using BinarizeFilter = FilterTest;
RUN_ON_EACH_TARGET(BinarizeFilter);

TEST_P(BinarizeFilter, FixedThresholds) {
  const Picture input = noise("BGRA", 67, 33);
  for (const int threshold : {0, 1, 123, 254, 255}) {
    for (int weights = 0; weights < 4; ++weights) {
      for (const bool invert : {false, true}) {
        check(BinarizeSettings{Method::fixed, threshold, static_cast<reference::Weights>(weights), invert},
              input);
      }
    }
  }
}

TEST_P(BinarizeFilter, EveryLevelAgainstEveryThresholdInEachByteOfAWord) {
  const Picture input = gray_picture(260, 4, [](int x, int y) { return (x + y) % 256; });
  for (int threshold = 0; threshold < 256; ++threshold) {
    const BinarizeSettings settings{.threshold = threshold, .invert = threshold % 3 == 0};
    check(settings, input);
    check(settings, input, "GRAY8", kPlacements[threshold % 8], kPlacements[threshold / 8 % 8]);
  }
}

TEST_P(BinarizeFilter, TheAverageOfEverySumIsRoundedDown) {
  const Picture input = reference::paint("RGB", 766, 1, [](int sum, int) {
    return reference::Pixel{{std::min(sum, 255), std::clamp(sum - 255, 0, 255), std::max(sum - 510, 0)}};
  });
  check(reference::Weights::average, input, "GRAY8");
}

TEST_P(BinarizeFilter, PicksEachFramesOwnThreshold) {
  const Plane random = noise("GRAY8", 64, 48).components[0];
  const auto skewed = [&](int x, int y) { return random(x, y) * random(x, y) / 255; };
  const std::vector<Picture> inputs = {
      scene("GRAY8", 64, 48),
      gray_picture(64, 48, skewed),
      gray_picture(64, 48, [&](int x, int y) { return 255 - skewed(x, y); }),
      gray_picture(64, 48, [](int x, int) { return x * 4; }),
      checkerboard("GRAY8", 64, 48),
      gray_picture(64, 48, [](int x, int) { return 254 + x % 2; }),
      flat("GRAY8", 64, 48, 0xff000000),
      flat("GRAY8", 64, 48, 0xff808080),
      flat("GRAY8", 64, 48, 0xffffffff),
  };
  for (const Method method : {Method::otsu, Method::triangle}) {
    for (const Picture& input : inputs) check(BinarizeSettings{method}, input);
  }
}

TEST_P(BinarizeFilter, OtsuTakesTheLowestOfEqualScores) {
  // Large enough that the scores' products need more than 128 bits.
  Picture thirds = gray_picture(2400, 1800, [](int x, int) { return x / 800 * 127; });
  rig->run(BinarizeSettings{Method::otsu}, thirds, "GRAY8");
  EXPECT_EQ(rig->picked_threshold(), 0);
  thirds.components[0](0, 0) = 1;
  rig->run(BinarizeSettings{Method::otsu}, thirds, "GRAY8");
  EXPECT_EQ(rig->picked_threshold(), 127);

  check(BinarizeSettings{Method::otsu}, gray_picture(2, 1, [](int x, int) { return 50 + 150 * x; }));
  EXPECT_EQ(rig->picked_threshold(), 50);
}

TEST_P(BinarizeFilter, SkipsTransparentPixels) {
  Picture half_clear = scene("RGBA", 64, 48);
  std::fill_n(half_clear.components[3].values.begin(), 64 * 24, 0);
  for (const Picture& input : {half_clear, with_holes("A420", 37, 21), with_holes("ARGB64", 37, 21),
                               flat("BGRA", 8, 8, 0x00808080), noise("RGBx", 37, 21)}) {
    for (const Method method : {Method::otsu, Method::triangle}) {
      for (const bool skip : {false, true})
        check(BinarizeSettings{.method = method, .skip_transparent = skip}, input);
    }
  }
}

TEST_P(BinarizeFilter, AdaptiveBlocksOfEverySize) {
  for (const Picture& input : {noise("GRAY8", 800, 37), noise("GRAY8", 21, 290), noise("GRAY8", 3, 2)}) {
    for (const int block_size : {3, 4, 15, 31, 33, 63, 65, 129, 254, 255}) {
      check(BinarizeSettings{.method = Method::adaptive, .block_size = block_size, .offset = 0}, input);
    }
  }
}

TEST_P(BinarizeFilter, AdaptiveOffsetsToBothEnds) {
  for (const Picture& input : {checkerboard("GRAY8", 40, 40, 13), flat("GRAY8", 40, 40, 0xffffffff)}) {
    for (const int offset : {-255, -254, -1, 0, 1, 254, 255}) {
      check(BinarizeSettings{.method = Method::adaptive, .block_size = 3, .offset = offset}, input);
      check(BinarizeSettings{.method = Method::adaptive, .invert = true, .block_size = 255, .offset = offset},
            input);
    }
  }
}

class HistogramFilter : public FilterTest {
 protected:
  void check_each_channel(const Picture& input, const reference::Rectangle& region = {}, bool skip = false) {
    for (int channels = 0; channels < 3; ++channels) {
      check_counts({static_cast<reference::Channels>(channels), region, skip}, input);
    }
  }
};
RUN_ON_EACH_TARGET(HistogramFilter);

TEST_P(HistogramFilter, CountsFlatAndNearlyFlatFrames) {
  Picture input = flat("BGRx", 1280, 720, 0xff0700ff);
  check_counts({}, input);
  for (int i = 0; i < 64; ++i) input.components[i % 3](17 * i, 5 * i) ^= 1;
  check_counts({}, input);
  check_each_channel(flat("NV12", 640, 360, 0xffffffff));
}

TEST_P(HistogramFilter, CountsRegions) {
  const std::vector<reference::Rectangle> regions = {{16, 4, 32, 8},
                                                     {1, 1, 1, 1},
                                                     {3, 5, 0, 0},
                                                     {0, 0, 17, 0},
                                                     {5, 3, 30, 14},
                                                     {66, 20, 0, 0},
                                                     {67, 0, 0, 0},
                                                     {0, 21, 5, 5},
                                                     {60, 9, 99, 99},
                                                     {1, 1, INT_MAX, INT_MAX},
                                                     {INT_MAX, INT_MAX, INT_MAX, 1}};
  for (const char* format : {"RGB", "I420", "YUY2", "P010_10LE"}) {
    for (const reference::Rectangle& region : regions) check_each_channel(noise(format, 67, 21), region);
  }
}

TEST_P(HistogramFilter, SkipsTransparentPixels) {
  for (const Picture& input :
       {with_holes("ABGR", 67, 21), with_holes("A420", 67, 21), with_holes("ARGB64", 67, 21),
        flat("RGBA", 32, 8, 0x00123456), noise("xRGB", 67, 21)}) {
    check_each_channel(input, {}, true);
    check_each_channel(input, {3, 1, 40, 10}, true);
    check_each_channel(input, {}, false);
  }
}

TEST_P(HistogramFilter, ACornerChartLeavesTheRestAlone) {
  const HistogramSettings corner{.chart = ChartPlace::Corner};
  for (const char* format : {"GRAY8", "RGB", "ARGB", "NV12", "YUY2", "A420", "P010_10LE", "ARGB64"}) {
    const Picture input = noise(format, 321, 181);
    const Picture charted = rig->chart(corner, input, format, kUnaligned);
    EXPECT_NE(charted, input);
    EXPECT_EQ(difference(rig->chart_in_place(corner, input), charted), "");
    for (const reference::Rectangle& rest : {reference::Rectangle{0, 0, 321, 90}, {160, 0, 161, 181}}) {
      EXPECT_EQ(difference(crop(charted, rest), crop(input, rest)), "");
    }
    if (input.format().has_alpha() && input.format().depth == 8) {
      EXPECT_TRUE(charted.components[3] == input.components[3]) << format;
    }
    EXPECT_EQ(difference(rig->chart({}, input, "BGRx"), convert(input, "BGRx")), "");
  }
}

TEST_P(HistogramFilter, ACornerChartOutlinesTheRegion) {
  for (const char* format : {"RGB", "I420", "NV12", "YUY2", "P010_10LE"}) {
    const Picture input = noise(format, 321, 181);
    const Picture plain = rig->chart({.chart = ChartPlace::Corner}, input, format);
    const Picture yellow = flat(format, 321, 181, 0xffffd200);
    for (const auto& [region, outer] : {std::pair(Rectangle{203, 11, 30, 40}, Rectangle{202, 10, 32, 42}),
                                        {{300, 20, 0, 9}, {300, 20, 22, 10}},
                                        {{200, 8, 1, 1}, {200, 8, 2, 2}},
                                        {{400, 0, 5, 5}, {}}}) {
      Picture want = crop(plain, {160, 0, 161, 181});
      for (int c = 0; c < 3; ++c) {
        Plane& plane = want.components[c];
        plane = Plane::of(plane.width, plane.height, [&, &outer = outer](int column, int row) {
          const int x = 160 + column * input.format().span_x(c) - outer.x,
                    y = row * input.format().span_y(c) - outer.y;
          const int depth = std::min({x, y, outer.width - 1 - x, outer.height - 1 - y});
          return depth == 0 || depth == 1 ? yellow.components[c](0, 0) : plane(column, row);
        });
      }
      const Picture got = rig->chart_in_place({.region = region, .chart = ChartPlace::Corner}, input);
      EXPECT_EQ(difference(crop(got, {160, 0, 161, 181}), want), "") << format << " " << region.x;
    }
  }
}

TEST_P(HistogramFilter, AFullChartShowsTheCountsAndNothingElse) {
  const HistogramSettings full{.chart = ChartPlace::Full};
  const Picture input = scene("RGB", 200, 120);
  const Picture charted = rig->chart(full, input, "RGB");
  EXPECT_EQ(difference(rig->chart(full, flip(input, "RGB"), "RGB"), charted), "");
  EXPECT_NE(rig->chart(full, noise("RGB", 200, 120), "RGB"), charted);
  EXPECT_NE(rig->chart({.chart = ChartPlace::Full, .scale = ChartScale::Log}, input, "RGB"), charted);
}

TEST_P(HistogramFilter, TheChartIsTheSameOnEveryOtherTarget) {
  const auto charts_of = [](Rig& drawer) {
    std::vector<Picture> charts;
    for (const Picture& input :
         {scene("NV12", 401, 227), noise("RGBA", 1, 1), flat("YUY2", 70, 50, 0xffffffff),
          noise("RGB", 2000, 3), noise("GRAY16_LE", 3, 700)}) {
      for (const ChartPlace place : {ChartPlace::Corner, ChartPlace::Full}) {
        const auto turn = static_cast<int>(charts.size());
        const HistogramSettings settings{.channels = static_cast<Channels>(turn % 3),
                                         .chart = place,
                                         .scale = static_cast<ChartScale>(turn / 3 % 2)};
        charts.push_back(drawer.chart(settings, input, input.encoding));
      }
    }
    return charts;
  };
  const std::vector<Picture> ours = charts_of(*rig);
  bool compared = false;
  for (const Target target : kTargets) {
    const std::shared_ptr<Engine> other = target != GetParam() ? engine_for(target) : nullptr;
    if (!other) continue;
    Rig other_rig(*other);
    const std::vector<Picture> theirs = charts_of(other_rig);
    for (std::size_t i = 0; i < ours.size(); ++i) EXPECT_EQ(difference(ours[i], theirs[i]), "") << target;
    compared = true;
  }
  if (!compared) GTEST_SKIP() << "There is no second target to compare with.";
}

}  // namespace
}  // namespace gpufilters::test
