// Flip and rotate: each setting.
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::Border;
using reference::Canvas;
using reference::Direction;
using reference::formats;
using reference::Interpolation;
using reference::noise;
using reference::RotateSettings;

constexpr std::array kInterpolations = {Interpolation::bilinear, Interpolation::nearest,
                                        Interpolation::bicubic};
constexpr std::array kCanvases = {Canvas::keep, Canvas::expand, Canvas::zoom, Canvas::crop};
constexpr std::array kBorders = {Border::fill, Border::clamp, Border::wrap, Border::mirror};

using FlipFilter = FilterTest;
RUN_ON_EACH_TARGET(FlipFilter);

TEST_P(FlipFilter, EveryDirectionInEveryFormat) {
  for (const reference::Format& format : formats()) {
    // Each side is a multiple of 8, even, or odd, since that decides how many samples move at once.
    for (const Size size : {Size{136, 40}, Size{70, 34}, Size{67, 36}, Size{40, 35}}) {
      const Picture input = noise(format.name, size.width, size.height);
      for (int direction = 0; direction < 8; ++direction) check(static_cast<Direction>(direction), input);
    }
  }
}

TEST_P(FlipFilter, MirrorsInPlaceAtEveryWidth) {
  for (const char* format : {"I420", "RGB", "RGBA", "YUY2", "P010_10LE"}) {
    for (int width = 1; width <= 72 && !HasFailure(); ++width) {
      const Picture input = noise(format, width, 1 + width % 5);
      for (const Direction direction : {Direction::horizontal, Direction::vertical, Direction::half_turn}) {
        const DeviceFrame frame(*engine, input, width % 7 == 0 ? kUnaligned : Placement{});
        rig->submit(direction, frame, frame);
        EXPECT_EQ(difference(frame.read(), flip(input, format, direction)), "") << to_string(Step(direction));
      }
    }
  }
}

class RotateFilter : public FilterTest {
 protected:
  void check_both_paths(const RotateSettings& settings, const Picture& input, const Placement& from = {}) {
    check(settings, input, input.encoding, from);
    check(ThroughImage{settings}, input, input.encoding, from);
  }
};
RUN_ON_EACH_TARGET(RotateFilter);

TEST_P(RotateFilter, EveryInterpolationInEveryFormat) {
  for (const reference::Format& format : formats()) {
    const Picture input = noise(format.name, 51, 45);
    for (const Interpolation interpolation : kInterpolations) {
      check_both_paths({.angle = 10, .interpolation = interpolation, .fill_color = 0x80e02060}, input,
                       kPitched);
    }
  }
}

TEST_P(RotateFilter, EveryCanvasAndBorder) {
  for (const Picture& input : {noise("RGBA", 37, 22), noise({"I420_10LE", reference::Range::full}, 23, 9),
                               noise("YUY2", 1, 1), noise("GRAY8", 40, 1)}) {
    for (const Canvas canvas : kCanvases) {
      for (const Border border : kBorders) {
        for (const Interpolation interpolation : kInterpolations) {
          check_both_paths({-143.7, interpolation, canvas, border, 0x40ff0080}, input);
        }
      }
    }
  }
}

TEST_P(RotateFilter, AnyFiniteAngle) {
  const Picture input = noise("NV12", 37, 22);
  for (const double angle : {1e-300, 1e-9, -0.01, 45.0, 89.999999, 90.0, 135.0, 180.0, 270.0, 359.5, 720.0,
                             -450.0, 1e15 + 1, -1.7e308}) {
    for (const Canvas canvas : kCanvases) check_both_paths({.angle = angle, .canvas = canvas}, input);
  }
}

TEST_P(RotateFilter, RightAnglesEqualFlips) {
  for (const char* format : {"RGB", "I420", "YUY2", "P010_10LE"}) {
    const Picture input = noise(format, 37, 21);
    for (int quarters = -4; quarters <= 4; ++quarters) {
      const Picture flipped = flip(input, format, static_cast<Direction>((quarters + 4) % 4));
      for (const Canvas canvas : kCanvases) {
        if (quarters % 2 != 0 && canvas != Canvas::expand) continue;
        const ThroughImage step{{90.0 * quarters, Interpolation::bicubic, canvas}};
        EXPECT_EQ(difference(rig->run(step, input, format), flipped), "") << to_string(step);
      }
    }
  }
}

TEST_P(RotateFilter, AnyPivot) {
  const Picture input = noise("I420", 37, 22);
  for (const double angle : {0, 33, 90, 180}) {
    for (const auto& [x, y] : {std::pair(0.0, 0.0), std::pair(1.0, 0.25), std::pair(0.3, 1.0)}) {
      check_both_paths({.angle = angle, .border = Border::mirror, .center_x = x, .center_y = y}, input);
    }
  }
}

TEST_P(RotateFilter, PixelAspectAndChromaSiting) {
  for (const char* format : {"NV12", "Y42B"}) {
    const Picture input = noise(format, 41, 30);
    for (const Canvas canvas : kCanvases) {
      for (const double aspect : {0.75, 2.0}) {
        check_both_paths({.angle = 30, .canvas = canvas, .pixel_aspect = aspect}, input);
      }
      check_both_paths({.angle = 30, .canvas = canvas, .chroma_on_left = true}, input);
      check_both_paths({.angle = 30, .canvas = canvas, .chroma_on_left = true, .chroma_on_top = true}, input);
    }
  }
}

TEST_P(RotateFilter, TheHarshestPicturesNeitherOverflowNorDrift) {
  for (const Interpolation interpolation : kInterpolations) {
    for (const char* format : {"RGBA", "GRAY16_LE", "P010_10LE"}) {
      for (const int cell : {1, 2})
        check_both_paths({3, interpolation}, reference::checkerboard(format, 60, 60, cell));
    }
  }
  const RotateSettings far{.angle = 135.001, .border = Border::wrap, .center_x = 0, .center_y = 0};
  check_both_paths(far, noise("GRAY8", 16384, 3));
  check_both_paths(far, noise("GRAY8", 3, 16384));
  check_both_paths({.angle = 0.01}, reference::checkerboard("GRAY8", 16384, 8, 1));
}

TEST_P(RotateFilter, AnImageShowsEachNewFrame) {
  // More buffers than a back end keeps views for.
  std::vector<DeviceFrame> sources;
  for (unsigned seed = 0; seed < 140; ++seed)
    sources.emplace_back(*engine, noise("RGBA", 4, 24, seed), kPitched);
  const ThroughImage step{{1, Interpolation::nearest}};
  const DeviceFrame target(*engine, "RGBA", {4, 24}, Placement{});
  for (unsigned turn = 0; turn < 2 * sources.size(); ++turn) {
    const unsigned seed = turn % sources.size();
    rig->submit(step, sources[seed], target);
    ASSERT_EQ(difference(target.read(), expected(step, noise("RGBA", 4, 24, seed), "RGBA")), "") << turn;
  }
}

}  // namespace
}  // namespace gpufilters::test
