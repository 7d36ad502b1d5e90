// Scaling: each setting, held to the reference's bytes; and those, held to real numbers.
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::Fit;
using reference::noise;
using reference::ScaleMethod;
using reference::ScaleSettings;

constexpr std::array kMethods = {ScaleMethod::bilinear, ScaleMethod::nearest, ScaleMethod::area,
                                 ScaleMethod::bicubic, ScaleMethod::lanczos};

class ScaleFilter : public FilterTest {
 protected:
  void check_closely(const ScaleSettings& settings, const Picture& input, const Encoding& to) {
    check(settings, input, to);
    // Two roundings of one real number that are a hair apart, or a quarter of a level at 16 bits.
    const int tolerance = std::max(tolerance_for(*to.format, 1) / (to.format->depth > 12 ? 4 : 1), 1);
    // Where alpha is dropped, nothing shows how little a nearly clear pixel's colour counts.
    const Picture shown = to.format->has_alpha() ? input : opaque(input);
    const Picture got = scale(shown, to, settings), want = scale_exactly(shown, to, settings);
    // One alpha weights both, or its rounding would count twice.
    const auto weighted = [&](Picture picture) {
      if (!to.format->has_alpha()) return picture;
      const reference::Plane own = std::exchange(picture.components[3], want.components[3]);
      picture = times_alpha(picture);
      picture.components[3] = own;
      return picture;
    };
    EXPECT_EQ(difference(weighted(got), weighted(want), tolerance), "")
        << to_string(settings) << " on " << input;
  }
  void check_closely(const ScaleSettings& settings, const Picture& input) {
    check_closely(settings, input, input.encoding);
  }
};
RUN_ON_EACH_TARGET(ScaleFilter);

TEST_P(ScaleFilter, EveryMethodInEveryFormat) {
  for (const reference::Format& format : reference::formats()) {
    const Picture input = noise(format.name, 45, 22);
    for (const ScaleMethod method : kMethods) {
      check_closely({{19, 37}, method}, input);
      check_closely({{70, 9}, method}, input, format.family == reference::Family::rgb ? "NV12" : "BGRA");
    }
  }
}

TEST_P(ScaleFilter, EveryRatioAcrossSeveralTiles) {
  for (const char* format : {"RGBA", "NV12", "Y210"}) {
    const Picture input = noise(format, 1300, 26);
    for (const int width : {2700, 1301, 1299, 867, 650, 200, 81, 27, 13, 1}) {
      for (const ScaleMethod method : kMethods)
        check_closely({{width, std::max(width / 50, 1)}, method}, input);
      check_closely({{width, 5}, ScaleMethod::lanczos, Fit::stretch, false}, input);
    }
  }
}

TEST_P(ScaleFilter, FourBytePixelsByTwoTapsOrFewer) {
  for (const char* format : {"RGBA", "ABGR", "xRGB", "AYUV"}) {
    for (const Picture& input : {reference::cutout(format, 140, 22), noise(format, 1, 1)}) {
      for (const Size size : {Size{70, 11}, Size{140, 11}, Size{301, 45}, Size{17, 3}}) {
        check_closely({size, ScaleMethod::area}, input);
        for (const bool interlaced : {false, true})
          check_closely({size, ScaleMethod::bilinear, Fit::pad, false, 0, interlaced}, input);
      }
    }
  }
}

TEST_P(ScaleFilter, ShrinksByAHundredAndFarMore) {
  for (const ScaleMethod method : kMethods) {
    for (const char* format : {"RGB", "I420", "GRAY16_BE"})
      check_closely({{6, 5}, method}, noise(format, 600, 500));
    // Stripes in step with the weights' rounding would show weights that are too coarse.
    for (const char* format : {"GRAY8", "GRAY16_LE"}) {
      check_closely({{1, 1}, method}, reference::checkerboard(format, 10923, 1, 1));
      check_closely({{1, 1}, method}, reference::checkerboard(format, 1, 10923, 1));
    }
    check_closely({{16384, 2}, method}, noise("GRAY8", 2, 16384));
  }
}

TEST_P(ScaleFilter, ShrinksInBandsWhereTheCellsWouldBeMany) {
  check(ScaleSettings{{2, 2100}}, noise("RGBA", 1100, 3));
}

TEST_P(ScaleFilter, TheHarshestPicturesDoNotOverflow) {
  for (const char* format : {"RGBA", "GRAY16_LE", "P016_LE"}) {
    for (const int cell : {1, 2, 3}) {
      Picture input = reference::checkerboard({format, reference::Range::full}, 12, 12, cell);
      for (reference::Plane& plane : input.components)
        plane = reference::Plane::of(plane.width, plane.height, [&](int x, int y) {
          return (x / cell + y / cell) % 2 * input.format().max_sample();
        });
      for (const bool interlaced : {false, true})
        check_closely({.size = {97, 101},
                       .method = ScaleMethod::lanczos,
                       .interlaced = interlaced,
                       .from = {true, true}},
                      input);
    }
  }
}

TEST_P(ScaleFilter, AFlatFrameStaysExactlyFlat) {
  for (const char* format : {"BGRA", "YUY2", "P010_10LE", "I420_12BE", "ARGB64"}) {
    for (const ScaleMethod method : kMethods) {
      for (const Size size : {Size{301, 99}, Size{50, 77}, Size{1, 1}}) {
        EXPECT_EQ(difference(rig->run(ScaleSettings{size, method},
                                      reference::flat(format, 213, 140, 0xe0fb7319), format),
                             reference::flat(format, size.width, size.height, 0xe0fb7319)),
                  "");
      }
    }
  }
}

TEST_P(ScaleFilter, EveryFitWithEveryKindOfBar) {
  for (const char* to : {"NV12", "RGB", "xRGB", "UYVY", "A420", "Y210", "ARGB64", "v210"}) {
    for (const Size size : {Size{40, 40}, Size{91, 21}, Size{33, 61}, Size{3, 200}, Size{1, 1}}) {
      for (const Fit fit : {Fit::pad, Fit::crop}) {
        for (const char* from : {to, "GRAY8"})
          check_closely({size, ScaleMethod::bicubic, fit, true, 0x80ff4020}, noise(from, 64, 36), to);
      }
    }
  }
}

TEST_P(ScaleFilter, ChromaSitesAndFields) {
  for (const char* to : {"I420", "Y42B", "RGB"}) {
    for (int bits = 0; bits < 32; ++bits) {
      const auto is = [bits](int bit) { return (bits >> bit & 1) != 0; };
      check_closely(
          {{30, 31}, ScaleMethod::bicubic, Fit::pad, true, 0, is(0), {is(1), is(2)}, {is(3), is(4)}},
          noise("I420", 41, 30), to);
    }
  }
  for (const int height : {1, 2, 3, 5})
    check_closely({.size = {4, 6}, .interlaced = true}, noise("NV12", 4, height));
}

TEST_P(ScaleFilter, FieldsStayInOrderBelowAnOddBar) {
  Picture ramp("GRAY8", 64, 48);
  ramp.components[0] = reference::Plane::of(64, 48, [](int, int y) { return 4 * y; });
  const Picture output =
      rig->run(ScaleSettings{.size = {64, 50}, .fit = Fit::pad, .interlaced = true}, ramp, "GRAY8");
  for (int y = 1; y < 47; ++y) EXPECT_EQ(output.components[0](0, y + 1), 4 * y);
}

TEST_P(ScaleFilter, TheNearestOfTwoAsNearIsTheLater) {
  const Picture input = noise("GRAY8", 4, 24);
  EXPECT_EQ(
      rig->run(ScaleSettings{{14, 1}, ScaleMethod::nearest, Fit::crop}, input, "GRAY8").components[0](0, 0),
      input.components[0](0, 12));
}

TEST_P(ScaleFilter, BitsAboveTheDepthAreLeftOut) {
  Picture damaged = noise("I420_10BE", 37, 9);
  const Picture sound = damaged;
  for (reference::Plane& plane : damaged.components) {
    for (int& sample : plane.values) sample |= 0xfc00;
  }
  const ScaleSettings settings{{20, 20}, ScaleMethod::lanczos};
  EXPECT_EQ(difference(rig->run(settings, damaged, "I420_10BE"), scale(sound, "I420_10BE", settings)), "");
}

}  // namespace
}  // namespace gpufilters::test
