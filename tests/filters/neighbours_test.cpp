// Blur and morphology: each setting.
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::BlurMethod;
using reference::BlurSettings;
using reference::cutout;
using reference::MorphologySettings;
using reference::noise;
using reference::opaque;
using reference::Operation;
using reference::Where;
using reference::WindowShape;

constexpr std::array kMethods = {BlurMethod::gaussian, BlurMethod::box, BlurMethod::median,
                                 BlurMethod::pixelate, BlurMethod::sharpen};

using BlurFilter = FilterTest;
RUN_ON_EACH_TARGET(BlurFilter);

TEST_P(BlurFilter, EveryMethodInEveryFormat) {
  for (const reference::Format& format : reference::formats()) {
    for (const BlurMethod method : kMethods) {
      check(BlurSettings{method, 3, 0.5, 2.5}, cutout(format.name, 45, 19));
      check(BlurSettings{method, 9, 1.7, 0.3}, opaque(noise(format.name, 70, 21)));
    }
  }
}

TEST_P(BlurFilter, EverySigma) {
  for (const double sigma : {0.0, 1e-9, 0.25, 0.3, 0.45, 0.7, 1.0, 1.4, 2.5, 3.1, 5.0, 8.0, 20.0, 32.0}) {
    for (const Picture& input : {noise("Y42B", 210, 37), noise("BGR", 70, 5), noise("RGBA64_LE", 23, 18)})
      check(BlurSettings{.sigma = sigma}, input);
  }
}

TEST_P(BlurFilter, EverySize) {
  const Picture input = noise("NV16", 61, 37);
  for (int size = 1; size <= 255; size += size < 34 ? 1 : 13) {
    for (const BlurMethod method : {BlurMethod::box, BlurMethod::pixelate}) {
      check(BlurSettings{method, size}, input);
      check(BlurSettings{method, size}, noise("I420", 7, 290));
    }
  }
  for (int size = 1; size <= 17; ++size) {
    for (const Picture& each : {input, noise("P010_10LE", 19, 20), noise("GRAY16_BE", 19, 9)})
      check(BlurSettings{BlurMethod::median, size}, each);
  }
}

TEST_P(BlurFilter, BoxesOfFourBytePixelsOfEverySize) {
  for (int size = 3; size <= 255; size += size < 40 ? 2 : 43) {
    for (const char* format : {"RGBA", "ARGB", "xBGR"})
      check(BlurSettings{BlurMethod::box, size}, cutout(format, 37, 70));
  }
  for (const int size : {7, 33, 255}) {
    for (const Placement& placement : {Placement{}, kUnaligned})
      check(BlurSettings{BlurMethod::box, size}, noise("BGRA", 2051, 11), "BGRA", placement, placement);
    check(
        BlurSettings{
            .method = BlurMethod::box, .size = size, .where = Where::inside, .regions = {{70, 61, 30, 139}}},
        noise("RGBA", 120, 300));
  }
}

TEST_P(BlurFilter, LargeMediansAcrossSeveralTiles) {
  for (const int size : {7, 9, 11, 13, 15}) {
    for (const Picture& input : {noise("GRAY8", 500, 19), noise("xRGB", 101, 18), noise("ARGB64", 35, 17)})
      check(BlurSettings{BlurMethod::median, size}, input);
  }
}

TEST_P(BlurFilter, AcrossSeveralTiles) {
  for (const Picture& input :
       {noise("NV12", 4300, 18), noise("RGB", 1500, 17), opaque(noise("ARGB", 1100, 70)),
        cutout("RGBA", 1100, 9), cutout("ARGB64", 1100, 9)}) {
    for (const BlurMethod method : kMethods) {
      check(BlurSettings{method, 5, 1}, input);
      if (method != BlurMethod::median || input.height < 20) check(BlurSettings{method, 255, 32}, input);
    }
  }
}

TEST_P(BlurFilter, TheBrightestPicturesDoNotOverflow) {
  for (const char* format : {"RGBA", "GRAY16_LE", "ARGB64"}) {
    const Picture white = reference::flat(format, 260, 258, 0xffffffff);
    Picture nearly_opaque = white;
    nearly_opaque.components.back()(130, 130) -= 1;
    for (const BlurMethod method : {BlurMethod::gaussian, BlurMethod::box, BlurMethod::pixelate}) {
      EXPECT_EQ(difference(rig->run(BlurSettings{method, 255, 3}, nearly_opaque, format), white), "");
    }
    check(BlurSettings{.method = BlurMethod::sharpen, .amount = 8},
          reference::checkerboard(format, 40, 40, 9));
  }
}

TEST_P(BlurFilter, OneClearPixelAnywhereIsWeighted) {
  for (const auto& [x, y] : {std::pair(0, 0), {1099, 39}, {239, 7}, {240, 8}, {555, 15}, {560, 16}}) {
    Picture input = opaque(noise("BGRA", 1100, 40));
    input.components[3](x, y) = 0;
    check(BlurSettings{}, input);
  }
}

TEST_P(BlurFilter, RegionsAnywhere) {
  constexpr int kMost = std::numeric_limits<int>::max();
  const std::vector<reference::Rectangle> regions = {
      {-5, -5, 12, 9},          {31, 7, 2, 2},         {33, 7, 31, 3},  {1001, 15, 1, 1},
      {1090, 30, kMost, kMost}, {-kMost, 3, kMost, 4}, {500, 20, 0, 9}, {2000, 0, 9, 9}};
  for (const char* format : {"GRAY8", "NV12", "YUY2", "RGB", "BGRx", "A420", "P010_10LE"}) {
    const Picture input = noise(format, 1101, 35);
    for (const BlurMethod method : kMethods) {
      for (const Where where : {Where::inside, Where::outside})
        check(BlurSettings{.method = method, .where = where, .regions = regions}, input);
    }
    check(BlurSettings{.where = Where::inside}, input);
    check(BlurSettings{.where = Where::outside}, input);
  }
}

TEST_P(BlurFilter, RegionsInPlace) {
  for (const char* format : {"GRAY8", "NV12", "UYVY", "RGB", "RGBA", "A420", "P010_10LE", "v210"}) {
    const Picture input = noise(format, 203, 71);
    for (const BlurMethod method : kMethods) {
      for (const Placement& placement : {Placement{}, kUnaligned}) {
        const BlurSettings settings{.method = method,
                                    .size = 3,
                                    .where = Where::inside,
                                    .regions = {{67, 35, 40, 9}, {120, 50, 9, 99}}};
        const DeviceFrame frame(*engine, input, input.format().fields.empty() ? placement : Placement{});
        rig->submit(settings, frame, frame);
        EXPECT_EQ(difference(frame.read(), blur(input, format, settings)), "")
            << to_string(settings) << format;
      }
    }
  }
}

TEST_P(BlurFilter, RegionsOfALargeWindowFarDownTheFrame) {
  const Picture input = noise("NV12", 40, 400);
  for (const BlurMethod method : {BlurMethod::box, BlurMethod::pixelate}) {
    for (const int top : {-90, 63, 129, 256, 399, 400})
      check(BlurSettings{.method = method, .size = 201, .where = Where::inside, .regions = {{5, top, 20, 3}}},
            input);
  }
}

TEST_P(BlurFilter, ThousandsOfRegions) {
  BlurSettings settings{.method = BlurMethod::pixelate, .size = 8};
  for (int i = 0; i < 3000; ++i) settings.regions.push_back({i % 100 * 3, i / 100 * 3, 1 + i % 2, 1});
  for (const Where where : {Where::inside, Where::outside}) {
    settings.where = where;
    check(settings, noise("I420", 300, 90));
  }
}

using MorphologyFilter = FilterTest;
RUN_ON_EACH_TARGET(MorphologyFilter);

/// A few bright and dark specks on gray, each of which shows the whole shape.
Picture specks(int width, int height) {
  Picture picture = noise("GRAY8", width, height);
  for (int turn = 0; int& level : picture.components[0].values) level = ++turn % 1789 == 0 ? level : 128;
  return picture;
}

TEST_P(MorphologyFilter, EveryShapeAtEverySize) {
  const Picture input = specks(131, 75);
  for (const WindowShape shape : {WindowShape::rectangle, WindowShape::ellipse, WindowShape::cross}) {
    for (int size = 1; size <= 63; size += size < 6 ? 1 : 2)
      check(MorphologySettings{Operation::gradient, shape, size}, input);
  }
}

TEST_P(MorphologyFilter, EveryOperationBetweenAnyFormats) {
  for (int operation = 0; operation < 7; ++operation) {
    for (const Encoding& from : {Encoding("GRAY8"), Encoding("NV12", reference::Range::full),
                                 Encoding("NV12"), Encoding("ARGB64")}) {
      for (const char* to : {"GRAY8", "BGRA", "RGBA64_LE"})
        check(MorphologySettings{static_cast<Operation>(operation), WindowShape::ellipse, 5},
              noise(from, 37, 19), to);
    }
  }
}

TEST_P(MorphologyFilter, AcrossSeveralTiles) {
  for (const int size : {3, 7, 63}) {
    check(MorphologySettings{Operation::gradient, WindowShape::rectangle, size}, specks(2001, 20));
    check(MorphologySettings{Operation::close, WindowShape::ellipse, size},
          reference::scene("GRAY8", 1920, 9));
  }
}

}  // namespace
}  // namespace gpufilters::test
