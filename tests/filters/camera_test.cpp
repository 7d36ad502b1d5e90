// Contrast and demosaicing: each setting.
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::DebayerMethod;
using reference::DebayerSettings;
using reference::LevelsMethod;
using reference::LevelsSettings;
using reference::noise;

constexpr std::array kMethods = {LevelsMethod::stretch, LevelsMethod::manual, LevelsMethod::equalize,
                                 LevelsMethod::clahe};

using LevelsFilter = FilterTest;
RUN_ON_EACH_TARGET(LevelsFilter);

TEST_P(LevelsFilter, EveryMethodInEveryFormatAlsoInPlace) {
  for (const reference::Format& format : reference::formats()) {
    const Picture input = reference::scene(format.name, 70, 23);
    for (const LevelsMethod method : kMethods) {
      const LevelsSettings settings{method, 40, format.max_sample() * 3 / 4, 0.8, 3, 2, 3};
      check(settings, input);
      const DeviceFrame frame(*engine, input, {});
      rig->submit(settings, frame, frame);
      EXPECT_EQ(difference(frame.read(), levels(input, format.name, settings)), "") << to_string(settings);
    }
  }
}

TEST_P(LevelsFilter, EverySampleValueThroughEveryKindOfCurve) {
  Picture ramp("GRAY16_LE", 256, 256);
  ramp.components[0] = reference::Plane::of(256, 256, [](int x, int y) { return 256 * y + x; });
  for (const auto& [black, white] :
       {std::pair(-1, -1), std::pair(100, 4095), std::pair(60000, 7), std::pair(500, 500)}) {
    for (const double gamma : {0.1, 0.45, 1.0, 2.2, 10.0}) {
      for (const char* to : {"GRAY16_LE", "NV12"})
        check(LevelsSettings{LevelsMethod::manual, black, white, gamma}, ramp, to);
    }
  }
}

TEST_P(LevelsFilter, FindsEndsInAnyNarrowRange) {
  for (const int lowest : {0, 200, 7900, 65535 - 127}) {
    Picture thermal = noise("GRAY16_LE", 83, 61);
    for (int& sample : thermal.components[0].values) sample = lowest + sample % 128;
    for (const double clip : {0.0, 0.5, 49.0}) check(LevelsSettings{.clip = clip}, thermal, "GRAY8");
  }
}

TEST_P(LevelsFilter, AFlatFrameAndASinglePixel) {
  for (const char* format : {"GRAY8", "NV12", "P010_10LE", "RGB"}) {
    for (const LevelsMethod method : kMethods) {
      for (const int side : {1, 40})
        check(LevelsSettings{method}, reference::flat(format, side, side, 0xff4d4d4d));
    }
  }
}

TEST_P(LevelsFilter, BitsAboveTheDepthReadNoTableOutOfBounds) {
  Picture damaged = noise("Y444_10LE", 37, 9);
  for (int& sample : damaged.components[0].values) sample *= 64;
  for (const LevelsMethod method : kMethods)
    check(LevelsSettings{method}, damaged, damaged.encoding, kTight, kTight);
}

TEST_P(LevelsFilter, EveryTilingAndLimit) {
  for (const Size size : {Size{320, 96}, Size{323, 96}, Size{5, 3}, Size{640, 250}}) {
    const Picture input = reference::scene("GRAY8", size.width, size.height);
    for (const int tiles : {1, 2, 8, 32}) {
      for (const double limit : {0.0, 0.01, 2.0, 256.0})
        check(LevelsSettings{.method = LevelsMethod::clahe, .clip_limit = limit, .tiles = tiles}, input);
    }
  }
}

class DebayerFilter : public FilterTest {
 protected:
  void check_closely(const DebayerSettings& settings, const Picture& input, const Encoding& to) {
    check(settings, input, to);
    const int tolerance = to.format->depth == 16 ? 8 : 1;
    EXPECT_EQ(difference(debayer(input, to, settings), debayer_exactly(input, to, settings), tolerance), "")
        << to_string(settings) << " on " << input;
  }
};
RUN_ON_EACH_TARGET(DebayerFilter);

TEST_P(DebayerFilter, EveryMosaicAndMethod) {
  for (const std::string pattern : {"bggr", "gbrg", "grbg", "rggb"}) {
    for (const char* depth : {"", "10le", "10be", "12le", "12be", "14le", "14be", "16le", "16be"}) {
      for (const DebayerMethod method : {DebayerMethod::malvar, DebayerMethod::bilinear}) {
        for (const char* to : {"BGRx", "ARGB64"}) check_closely({method}, noise(pattern + depth, 37, 9), to);
      }
    }
  }
}

TEST_P(DebayerFilter, ToEveryFormatInEveryPlacement) {
  for (const reference::Format& format : reference::formats()) {
    for (const Placement& placement : kPlacements) {
      check(DebayerSettings{}, noise("gbrg", 35, 7), format.name, placement, placement);
      check(DebayerSettings{}, noise("rggb12le", 36, 6), format.name, placement, placement);
    }
  }
}

TEST_P(DebayerFilter, SizesFromTheLeastToSeveralTiles) {
  for (const int width : {2, 3, 5, 127, 128, 130, 257, 600}) {
    for (const int height : {2, 3, 17, 32, 67}) {
      for (const char* to : {"I420", "P010_10LE"}) check(DebayerSettings{}, noise("grbg", width, height), to);
    }
  }
}

TEST_P(DebayerFilter, EveryBlackLevelAndGain) {
  for (const char* mosaic : {"rggb", "gbrg16le"}) {
    for (const int black : {0, 16, 254, 255, 4096, 65534, 65535}) {
      for (const auto& [red, blue] : {std::pair(1.0, 1.0), std::pair(0.0, 16.0), std::pair(1.83, 0.4)}) {
        for (const char* to : {"RGB", "RGBA64_LE"})
          check_closely({DebayerMethod::malvar, black, red, blue}, noise(mosaic, 22, 10), to);
      }
    }
  }
}

}  // namespace
}  // namespace gpufilters::test
