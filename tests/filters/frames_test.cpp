// What all the filters have in common: every format, placement and size; and each kernel once, for checkers.
#include <set>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::BinarizeSettings;
using reference::BlurMethod;
using reference::BlurSettings;
using reference::CannyMode;
using reference::CannySettings;
using reference::Channels;
using reference::DebayerSettings;
using reference::Direction;
using reference::formats;
using reference::Interpolation;
using reference::LevelsMethod;
using reference::LevelsSettings;
using reference::Matrix;
using reference::Method;
using reference::MorphologySettings;
using reference::noise;
using reference::Operation;
using reference::Range;
using reference::RotateSettings;
using reference::ScaleMethod;
using reference::ScaleSettings;
using reference::Weights;

/// One step for each way in which a frame is read or written.
const std::vector<Step>& steps() {
  static const std::vector<Step> all = {
      CannySettings{},
      CannySettings{.sigma = 1.5, .mode = CannyMode::overlay, .edge_color = 0xc0ff8020},
      Weights::bt709,
      BinarizeSettings{.method = Method::otsu},
      BinarizeSettings{.method = Method::adaptive, .weights = Weights::luma},
      Direction::horizontal,
      Direction::half_turn,
      Direction::right_90,
      RotateSettings{.angle = 25, .fill_color = 0x80ff4020},
      ScaleSettings{{23, 10}, ScaleMethod::bicubic, reference::Fit::pad, true, 0x80ff4020},
      LevelsSettings{.gamma = 1.3},
      LevelsSettings{.method = LevelsMethod::clahe, .tiles = 2},
      BlurSettings{.sigma = 1.2},
      BlurSettings{.method = BlurMethod::box, .where = reference::Where::outside, .regions = {{3, 1, 18, 3}}},
      BlurSettings{.method = BlurMethod::median},
      BlurSettings{.method = BlurMethod::pixelate},
      MorphologySettings{Operation::black_hat},
      Warped{{.matrix = {1, 0.01, 0.3, -0.001, 1, 0.1, 1e-6, 1e-6, 1}}},
      ThroughImage{{.angle = -70}},
  };
  return all;
}

/// Not the defaults, so that a range or matrix which is ignored shows.
Encoding varied(const reference::Format& format, int turn) {
  return {format.name, turn % 2 == 0 ? Range::full : Range::limited, static_cast<Matrix>(turn % 5)};
}

class Frames : public FilterTest {
 protected:
  void check_everything(const Picture& input, const Placement& from = {}, const Placement& into = {}) {
    for (const Step& step : steps()) check(step, input, input.encoding, from, into);
    for (const Channels channels : {Channels::rgb, Channels::luma, Channels::yuv}) {
      check_counts({channels}, input, from);
    }
  }
};
RUN_ON_EACH_TARGET(Frames);

TEST_P(Frames, EveryFormatInEveryPlacement) {
  for (const reference::Format& format : formats()) {
    // Even sides take the paths that move whole words; odd ones end inside a span and a chroma sample.
    for (const Picture& input : {noise(format.name, 40, 8), noise(format.name, 37, 7)}) {
      for (const Placement& placement : kPlacements) check_everything(input, placement, placement);
    }
  }
}

TEST_P(Frames, CroppedWithinAPairInRowsThatStartAnywhere) {
  for (const char* format : {"YUY2", "UYVY", "Y210", "NV12"}) {
    for (const int width : {36, 37}) {
      for (const int extra_stride : {0, 2, 3})
        check_everything(noise(format, width, 5), {.extra_stride = extra_stride, .crop_x = 1});
    }
  }
}

TEST_P(Frames, EveryPlacementToEveryOther) {
  for (const char* format : {"RGB", "NV12", "YUY2"}) {
    const Picture input = noise(format, 36, 12);
    for (const Placement& from : kPlacements) {
      for (const Placement& into : kPlacements) {
        for (const Direction direction : {Direction::horizontal, Direction::left_90}) {
          check(direction, input, format, from, into);
        }
      }
    }
  }
}

TEST_P(Frames, EveryFormatToEveryOther) {
  int turn = 0;
  for (const reference::Format& from : formats()) {
    for (const reference::Format& to : formats()) {
      ++turn;
      check(Direction::identity, noise(from.name, 35, 5, turn), to.name);
      const Step& step =
          steps()[turn % (steps().size() - 2)];  // Conversion would magnify the last two's tolerance.
      check(step, noise(varied(from, turn / 7), 35, 6, turn), varied(to, turn / 11));
      check(Weights::luma, noise(varied(from, turn), 35, 5, turn), varied(to, turn / 2));
    }
  }
}

TEST_P(Frames, EveryRangeAndMatrixToEveryOther) {
  std::vector<Encoding> spaces;
  for (const Range range : {Range::full, Range::limited}) {
    spaces.insert(spaces.end(), {{"GRAY8", range}, {"RGBA", range}});
    for (int matrix = 0; matrix < 5; ++matrix)
      spaces.emplace_back("Y444", range, static_cast<Matrix>(matrix));
  }
  for (const Encoding& from : spaces) {
    const Picture input = noise(from, 64, 64);
    for (const Encoding& to : spaces) check(Direction::identity, input, to);
    for (int weights = 0; weights < 4; ++weights) check(static_cast<Weights>(weights), input);
    for (int channels = 0; channels < 3; ++channels) check_counts({static_cast<Channels>(channels)}, input);
  }
}

TEST_P(Frames, EverySampleValueIsNarrowedAndWidened) {
  for (const Range range : {Range::full, Range::limited}) {
    for (const char* name : {"GRAY16_LE", "GRAY16_BE", "P010_10LE", "I420_10LE", "I420_12BE", "P016_LE"}) {
      Picture ramp({name, range}, 256, 256);
      for (reference::Plane& plane : ramp.components) {
        // I420_10LE has room for more than 10 bits, and a damaged stream may use it.
        const int values = 65536 >> ramp.format().shift;
        for (int next = 0; int& sample : plane.values) sample = next++ % values;
      }
      const Encoding shallow(ramp.format().colors() == 1 ? "GRAY8" : "I420", range);
      check(Direction::identity, ramp, shallow);
      check(Weights::luma, ramp, "GRAY8");
      check_counts({Channels::luma}, ramp);
      check(Direction::identity, noise(shallow, 128, 128), ramp.encoding);
    }
  }
}

TEST_P(Frames, FourOneOneComesInAsFourTwoTwo) {
  for (const int width : {1, 6, 37, 40}) {
    const Picture input = noise("Y41B", width, 5), widened = convert(input, "Y42B");
    for (const Step& step : std::span(steps()).first(steps().size() - 2)) {
      for (const Placement& placement : {Placement{}, kUnaligned})
        EXPECT_EQ(difference(rig->run(step, input, "Y42B", placement), expected(step, widened, "Y42B")), "")
            << to_string(step);
    }
  }
}

TEST_P(Frames, ADepthCamerasValuesSurvive) {
  Picture ramp("GRAY16_LE", 1024, 4);
  ramp.components[0] = reference::Plane::of(1024, 4, [](int x, int y) { return y == 0 ? 0 : 7000 + x; });
  const auto values_after = [&](const Step& step) {
    const Picture output = rig->run(step, ramp, "GRAY16_LE");
    EXPECT_EQ(difference(output, expected(step, ramp, "GRAY16_LE")), "") << to_string(step);
    return std::set(output.components[0].values.begin(), output.components[0].values.end()).size();
  };
  EXPECT_EQ(values_after(MorphologySettings{.size = 63}), 1024 - 31);
  for (const LevelsMethod method : {LevelsMethod::stretch, LevelsMethod::equalize, LevelsMethod::clahe})
    EXPECT_GE(values_after(LevelsSettings{.method = method, .clip = 0, .tiles = 1}), 1020);
  rig->run(LevelsSettings{.clip = 0}, ramp, "GRAY8");
  EXPECT_EQ(rig->found_ends(), std::pair(7000, 8023)) << "Zeros are no readings.";
  check(LevelsSettings{}, Picture("GRAY16_LE", 9, 4));
}

TEST_P(Frames, TinySizes) {
  for (const char* format : {"GRAY8", "NV12", "YUY2"}) {
    for (const int width : {1, 2, 3, 4, 5, 8}) {
      for (const int height : {1, 2, 3, 4, 5}) check_everything(noise(format, width, height, width + height));
    }
  }
  for (const reference::Format& format : formats())
    check_everything(noise(format.name, 1, 1), kTight, kTight);
}

TEST_P(Frames, SizesAroundTheKernelsTiles) {
  for (const int tile : {16, 32, 120, 128, 240, 448, 768, 2048}) {
    for (const int beyond : {-1, 0, 1, 2, 4}) check_everything(noise("I420", tile + beyond, 5, tile));
  }
  for (const int tile : {16, 32, 64, 128}) {
    for (const int beyond : {-1, 0, 1, 2, 4}) check_everything(noise("I420", 12, tile + beyond, tile));
  }
}

TEST_P(Frames, TheLongestSides) {
  for (const Size size : {Size{1, 16384}, Size{16384, 1}, Size{16384, 4}}) {
    check_everything(noise(size.height == 4 ? "YUY2" : "A420", size.width, size.height));
  }
}

/// Launches every kernel on the fewest pixels that reach its branches, in buffers with no slack. It is for
/// other drivers, Oclgrind and compute-sanitizer: --gtest_filter='*EachKernel*'
using EachKernel = FilterTest;
RUN_ON_EACH_TARGET(EachKernel);

TEST_P(EachKernel, Canny) {
  check(CannySettings{}, noise("GRAY8", 124, 18), "NV12", kTight, kTight);
  check(CannySettings{}, noise("GRAY8", 22, 18), "GRAY8", kTight, kTight);
  check(CannySettings{.mode = CannyMode::mask}, noise("YUY2", 21, 5), "RGB", kTight, kTight);
  check(CannySettings{.sigma = 2, .aperture = 7, .normalize = true, .auto_threshold = true},
        noise("RGB", 21, 7), "GRAY8", kTight, kTight);
  check(CannySettings{.low_threshold = 0, .high_threshold = 700, .sigma = 0}, noise("GRAY8", 24, 35), "GRAY8",
        kTight, kTight);
}

TEST_P(EachKernel, GrayAndConversion) {
  Encoding to = "RGBA";
  for (const char* from : {"GRAY8", "A420", "NV21", "UYVY", "BGR", "P010_10LE", "ARGB"}) {
    check(Direction::identity, noise(from, 32, 3), to, kTight, kTight);
    check(Weights::average, noise(from, 17, 2), from, kTight, kTight);
    to = from;
  }
}

TEST_P(EachKernel, DeepAndBitPacked) {
  Encoding to = "RGB16";
  for (const char* from : {"GRAY16_BE", "P010_10LE", "I422_12BE", "Y444_16LE", "Y210", "ARGB64", "v210",
                           "BGR10A2_LE", "RGB16"}) {
    check(Direction::identity, noise(from, 35, 3), to, kTight, kTight);
    to = from;
  }
  check(Weights::average, noise("P010_10LE", 17, 2), "RGBA", kTight, kTight);
  check(BinarizeSettings{}, noise("ARGB64", 17, 3), "RGBA64_LE", kTight, kTight);
  check(CannySettings{.mode = CannyMode::overlay}, noise("I420_10LE", 21, 5), "P010_10LE", kTight, kTight);
}

TEST_P(EachKernel, Binarize) {
  check(BinarizeSettings{.method = Method::triangle}, noise("BGRA", 19, 5), "GRAY8", kTight, kTight);
  check(BinarizeSettings{.method = Method::adaptive}, noise("GRAY8", 19, 3), "GRAY8", kTight, kTight);
  check(BinarizeSettings{}, noise("GRAY8", 68, 3), "GRAY8", kTight, kTight);
  for (const char* yuv : {"NV21", "I420", "UYVY"})
    check(BinarizeSettings{}, noise(yuv, 20, 5), yuv, kTight, kTight);
}

TEST_P(EachKernel, Flip) {
  for (const Picture& input : {noise("NV12", 36, 8), noise("RGB", 35, 3), noise("YUY2", 10, 4)}) {
    check(Direction::right_90, input, input.encoding, kTight, kTight);
    for (const Direction direction : {Direction::horizontal, Direction::half_turn}) {
      const DeviceFrame frame(*engine, input, kTight);
      rig->submit(direction, frame, frame);
      EXPECT_EQ(difference(frame.read(), flip(input, input.encoding, direction)), "");
    }
  }
}

TEST_P(EachKernel, RowsThatStartOrEndInsideAWord) {
  for (const char* format : {"GRAY8", "YUY2"}) {
    check(Direction::horizontal, noise(format, 69, 2), format,
          {.alignment = 4, .extra_offset = 0, .extra_stride = 0, .crop_x = 1}, kTight);
  }
}

TEST_P(EachKernel, PatchesThatReachPastTheRow) {
  Encoding to = "A420";
  for (const char* from : {"ABGR", "RGB", "UYVY", "NV12", "A420"}) {
    for (const int width : {5, 6, 7}) check(Direction::identity, noise(from, width, 3), to, kTight, kTight);
    to = from;
  }
}

TEST_P(EachKernel, Rotate) {
  check(RotateSettings{.angle = 5}, noise("RGB", 35, 6), "RGB", kTight, kTight);
  // Not big-endian: Oclgrind 21.10 swaps the bytes of only a vector's first lane.
  check(RotateSettings{80, Interpolation::bicubic, reference::Canvas::keep, reference::Border::wrap},
        noise("GRAY16_LE", 7, 5), "GRAY16_LE", kTight, kTight);
  check(ThroughImage{{.angle = 5}}, noise("RGBA", 5, 35), "RGBA", kTight, kTight);
  check(ThroughImage{{5, Interpolation::bicubic}}, noise("BGR", 7, 9), "BGR", kTight, kTight);
  check(ThroughImage{{.angle = 5}}, noise("YUY2", 6, 5), "YUY2", kTight, kTight);
}

TEST_P(EachKernel, Warp) {
  const reference::WarpSettings settings{.matrix = {1.1, 0.1, -1.3, 0, 0.9, 0.4, 0.004, -0.01, 1},
                                         .camera = {20, 21, 17, 3},
                                         .distortion = {-0.2, 0.05, 0.01, -0.02}};
  const Picture input = noise("GRAY16_LE", 35, 6);
  check(Warped{settings, true}, noise("RGBA", 19, 3), "RGBA", kTight, kTight);
  check(Warped{settings}, input, input.encoding, kTight, kTight);
  EXPECT_EQ(checksum(rig->run(Warped{settings}, input, input.encoding)), 264914383U);
  check(RotateSettings{.angle = 5}, noise("A420", 7, 4), "A420", kTight, kTight);
}

TEST_P(EachKernel, Scale) {
  check(ScaleSettings{{3, 5}}, noise("ARGB", 5, 3), "ARGB", kTight, kTight);
  check(ScaleSettings{{7, 5}}, noise("RGBA", 5, 3), "RGBA", kTight, kTight);
  check(ScaleSettings{{9, 5}, ScaleMethod::lanczos}, noise("RGBx", 21, 7), "RGBx", kTight, kTight);
  check(ScaleSettings{{12, 10}, ScaleMethod::bilinear, reference::Fit::pad}, noise("NV12", 35, 6), "RGBP",
        kTight, kTight);
  check(ScaleSettings{{21, 3}, ScaleMethod::area}, noise("P010_10LE", 9, 6), "P010_10LE", kTight, kTight);
  check(ScaleSettings{{2, 1}}, noise("GRAY8", 110, 18), "GRAY8", kTight, kTight);
}

TEST_P(EachKernel, NearestTriplesUpToTheBuffersEnd) {
  check(ScaleSettings{{56, 4}, ScaleMethod::nearest}, noise("RGB", 28, 2), "RGB", kTight, kTight);
}

TEST_P(EachKernel, NearestOfEachElementSize) {
  for (const char* format : {"RGBA", "NV12", "RGB"}) {
    for (const int width : {20, 37, 100})
      check(ScaleSettings{{width, 2}, ScaleMethod::nearest}, noise(format, 72, 2), format, kTight, kTight);
  }
}

TEST_P(EachKernel, Levels) {
  check(LevelsSettings{.gamma = 2.2}, noise("NV12", 70, 5), "NV12", kTight, kTight);
  check(LevelsSettings{}, noise("I420_10LE", 19, 3), "GRAY8", kTight, kTight);
  check(LevelsSettings{LevelsMethod::equalize}, noise("RGB", 19, 3), "RGB", kTight, kTight);
  for (const LevelsMethod method : {LevelsMethod::equalize, LevelsMethod::clahe})
    check(LevelsSettings{.method = method, .tiles = 2}, noise("GRAY16_LE", 19, 3), "GRAY16_LE", kTight,
          kTight);
  check(LevelsSettings{.method = LevelsMethod::clahe, .tiles = 2}, noise("GRAY8", 37, 6), "GRAY8", kTight,
        kTight);
}

TEST_P(EachKernel, Debayer) {
  check(DebayerSettings{}, noise("grbg", 35, 5), "BGRx", kTight, kTight);
  check(DebayerSettings{reference::DebayerMethod::bilinear, 64, 2, 1.5}, noise("rggb12be", 18, 3), "ARGB64",
        kTight, kTight);
}

TEST_P(EachKernel, Blur) {
  const auto in_own_format = [&](const BlurSettings& settings, const Picture& input) {
    check(settings, input, input.encoding, kTight, kTight);
  };
  in_own_format({.sigma = 1}, noise("NV12", 35, 5));
  in_own_format({.method = BlurMethod::sharpen, .sigma = 0.5}, noise("A420", 7, 3));
  in_own_format({.method = BlurMethod::box, .size = 97}, noise("GRAY8", 9, 2));
  in_own_format({.method = BlurMethod::box, .size = 3}, noise("NV16", 9, 3));
  in_own_format({.method = BlurMethod::box, .size = 41}, noise("RGBA", 9, 2));
  in_own_format({.method = BlurMethod::pixelate, .size = 200}, noise("GRAY8", 9, 2));
  in_own_format({.method = BlurMethod::median, .size = 3}, noise("RGB", 11, 3));
  in_own_format({.method = BlurMethod::median, .size = 5}, noise("GRAY16_BE", 5, 3));
  in_own_format({.method = BlurMethod::median, .size = 7}, noise("GRAY8", 5, 2));
  in_own_format(
      {.method = BlurMethod::pixelate, .where = reference::Where::inside, .regions = {{1, 1, 9, 2}}},
      noise("RGBA", 37, 3));
}

TEST_P(EachKernel, Morphology) {
  check(MorphologySettings{.operation = Operation::top_hat, .size = 5}, noise("GRAY16_LE", 35, 5),
        "GRAY16_LE", kTight, kTight);
  check(MorphologySettings{Operation::gradient, reference::WindowShape::ellipse, 5}, noise("GRAY8", 35, 5),
        "GRAY8", kTight, kTight);
  check(MorphologySettings{.operation = Operation::erode, .size = 9}, noise("RGBA", 19, 11), "AYUV", kTight,
        kTight);
}

TEST_P(EachKernel, Histogram) {
  check_counts({}, noise("RGB", 35, 5), kTight);
  check_counts({Channels::luma}, reference::flat("GRAY8", 32, 4, 0xff808080), kTight);
  check_counts({Channels::yuv, {1, 1, 9, 0}, true}, noise("A420", 13, 5), kTight);
  const Picture input = noise("NV12", 18, 10);
  EXPECT_EQ(difference(rig->chart({.chart = ChartPlace::None}, input, "NV12", kTight), input), "");
  EXPECT_NE(rig->chart({.chart = ChartPlace::Corner}, input, "NV12", kTight), input);
  // The reference draws no chart, so this holds every device to the bytes that the others give.
  const HistogramSettings full{.chart = ChartPlace::Full, .scale = ChartScale::Log};
  EXPECT_EQ(checksum(rig->chart(full, noise("RGB", 35, 18), "RGB", kTight)), 4070430073U);
}

}  // namespace
}  // namespace gpufilters::test
