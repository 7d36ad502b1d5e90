// Warping: where samples are taken, what they hold, and that every device agrees.
#include <cmath>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::Border;
using reference::Interpolation;
using reference::noise;
using reference::WarpSettings;

/// For frames of about `width` by half that.
std::vector<WarpSettings> shapes_for(double width) {
  const double w = width;
  const std::vector<double> camera = {0.8 * w, 0.81 * w, 0.51 * w, 0.24 * w};
  const std::vector<double> corners = {0.1 * w,  0.08 * w, 0.85 * w, -0.02 * w,
                                       0.97 * w, 0.46 * w, 0.03 * w, 0.41 * w};
  return {
      {.corners = corners},
      {.matrix = {0.9, 0.3, -0.03 * w, -0.05, 1.3, 0.02 * w, 0.06 / w, 0.5 / w, 1}},
      {.matrix = {-1.2, 0.1, 1.1 * w, 0.2, 0.7, 0.3, 0, 0, 1}},
      {.zoom = 1.7},
      {.camera = camera, .distortion = {-0.27, -0.04, 0.002, -0.0003, 0.24}, .zoom = 0.85},
      {.corners = corners, .camera = camera, .distortion = {2.1, 0.9, -0.001, 0.003, 0.04, 2.5, 1.6, 0.25}},
      {.is_fisheye = true,
       .camera = {0.3 * w, 0.3 * w, 0.5 * w, 0.25 * w},
       .distortion = {-0.03, 0.01, -0.004, 0.001},
       .zoom = 0.4},
      {.camera = {30 * w, 30 * w, 0.5 * w, 0.25 * w}, .distortion = {90, -60000}},
      {.camera = camera,
       .distortion = {0.2, -0.03, 0.002, 0.001, -0.001, 0.5, -0.02, -0.005, 0.01, -0.02, -0.02, 0.03, 0.04,
                      -0.06},
       .skew = 0.01 * w},
  };
}

using WarpFilter = FilterTest;
RUN_ON_EACH_TARGET(WarpFilter);

TEST_P(WarpFilter, EveryShapeThroughBothPaths) {
  for (WarpSettings settings : shapes_for(90)) {
    for (const char* format : {"GRAY8", "BGRA", "NV12", "YUY2", "P010_10LE"}) {
      settings.chroma_on_left = !settings.chroma_on_left;
      for (const bool through_image : {false, true})
        check(Warped{settings, through_image}, noise(format, 90, 45));
    }
  }
}

TEST_P(WarpFilter, EveryFormatAtAnotherSize) {
  WarpSettings settings = shapes_for(40)[5];
  settings.size = {53, 18};
  settings.sampling.fill_color = 0xffe02060;
  for (const reference::Format& format : reference::formats()) {
    for (const bool through_image : {false, true})
      check(Warped{settings, through_image}, noise(format.name, 40, 21));
  }
}

TEST_P(WarpFilter, EveryBorderAndInterpolation) {
  WarpSettings settings = shapes_for(40)[1];
  for (const Border border : {Border::fill, Border::clamp, Border::wrap, Border::mirror}) {
    for (const bool through_image : {false, true}) {
      for (const Interpolation interpolation : {Interpolation::bilinear, Interpolation::bicubic}) {
        settings.sampling = {interpolation, border, 0xff2040e0};
        check(Warped{settings, through_image}, noise("RGB", 40, 21));
      }
      // No place here is near half way between two pixels.
      check(Warped{{.matrix = {1, 0, 3.3, 0, 1, -2.3, 1e-5, 1e-5, 1},
                    .sampling = {Interpolation::nearest, border}},
                   through_image},
            noise("RGBA", 40, 21));
    }
  }
}

/// Reads each sample's place from a sawtooth, which rises by 256 from pixel to pixel.
TEST_P(WarpFilter, PlacesAreWithinASixteenthOfAPixelInTheWidestFrames) {
  constexpr int kWidth = 16384;
  Picture sawtooth("GRAY16_LE", kWidth, 40);
  sawtooth.components[0] = reference::Plane::of(kWidth, 40, [](int x, int) { return x % 256 * 256; });
  std::vector<WarpSettings> shapes = shapes_for(kWidth);
  shapes.erase(shapes.begin(), shapes.begin() + 3);
  for (WarpSettings& settings : shapes) {
    settings.corners.clear();
    if (!settings.camera.empty()) settings.camera[3] = 20;
  }
  shapes.push_back({.corners = {5, 1, 16380, 19, 16370, 19.2, 0, 39}});
  for (const WarpSettings& settings : shapes) {
    for (const bool through_image : {false, true}) {
      const Warped step{settings, through_image};
      const auto map = warp_map(sawtooth.size(), settings);
      const reference::Plane places = rig->run(step, sawtooth, sawtooth.encoding).components[0];
      double worst = 0;
      int count = 0;
      for (int i = 0; i < kWidth * 40; i += 7) {
        const int row = i / kWidth;
        const auto exact = map({1.0 * (i % kWidth), 1.0 * row});
        if (!exact || exact->x < 0 || exact->x > kWidth || exact->y < 0 || exact->y > 39 ||
            std::abs(std::fmod(exact->x, 256) - 127.5) > 127)
          continue;
        worst = std::max(worst, std::abs(places.values[i] / 256.0 - std::fmod(exact->x, 256)));
        ++count;
      }
      EXPECT_GT(count, 30000) << to_string(step);
      EXPECT_LT(worst, 1.0 / 16) << to_string(step);
    }
  }
}

TEST_P(WarpFilter, WhatHasNoPlaceIsTheFillWhateverTheBorder) {
  const Picture white = reference::flat("RGB", 64, 48, 0xffffffff);
  const std::vector<WarpSettings> shapes = {
      {.matrix = {1, 0, 0, 0, 1, 0, 0, 1 / 30.5, 1}},
      {.matrix = {1, 0, 0, 0, 1, 0, 0, 1 / 10.5,
                  1}},  // Here the output's centre is past the origin's horizon.
      {.camera = {40, 40, 31.5, 23.5}, .distortion = {-0.7}},
      {.camera = {20, 20, 31.5, 23.5}, .distortion = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.1, 1}},
      {.is_fisheye = true, .camera = {20, 20, 31.5, 23.5}, .distortion = {-0.5}}};
  for (WarpSettings settings : shapes) {
    for (const Border border : {Border::clamp, Border::mirror}) {
      settings.sampling = {.border = border, .fill_color = 0xff00ffff};
      const Picture wanted = warp(white, "RGB", settings);
      EXPECT_EQ(wanted.components[0](31, 23), 255);
      EXPECT_GT(std::ranges::count(wanted.components[0].values, 0), 500);
      for (const bool through_image : {false, true}) check(Warped{settings, through_image}, white);
    }
  }
}

TEST_P(WarpFilter, WholeShiftsAndSizesMoveBytes) {
  const Picture input = noise("NV12", 40, 22);
  EXPECT_EQ(difference(rig->run(Warped{{.size = {20, 10}}}, input, "NV12"), crop(input, {0, 0, 20, 10})), "");
  EXPECT_EQ(
      difference(rig->run(Warped{{.corners = {6, 4, 25, 4, 25, 13, 6, 13}, .size = {20, 10}}}, input, "NV12"),
                 crop(input, {6, 4, 20, 10})),
      "");
  EXPECT_EQ(difference(rig->run(Warped{}, input, "RGB"), convert(input, "RGB")), "");
}

TEST_P(WarpFilter, AnyFiniteNumbersGiveThePictureOrTheFill) {
  const Picture white = reference::flat("GRAY8", 33, 9, 0xffffffff);
  for (const double huge : {1e5, 1e19, 1e150, 1.7e308, 1e-19, 1e-310}) {
    for (WarpSettings settings : std::vector<WarpSettings>{
             {.matrix = {huge, 0, 0, 0, 1, 0, 0, 0, 1}},
             {.matrix = {1, 0, -huge, 0, 1, 0, 0, 0.01, 1}},
             {.corners = {0, 0, huge, 0, huge, huge, 0, huge}},
             {.camera = {huge, 1 / huge, 5, 5}, .distortion = {0.1}},
             {.camera = {30, 30, 16, 4}, .distortion = std::vector(14, huge), .skew = huge},
             {.camera = {1 / huge, 1, 16, 4},
             .distortion = {0, 0, 0, 0, 0, 0, 0, 0, huge, -huge, 0, huge, 1, huge}},
             {.is_fisheye = true, .camera = {30, 30, huge, -huge}},
             {.camera = {30, 30, 16, 4}, .distortion = {huge, -huge, huge, -huge, 0, -huge}}}) {
      for (const Border border : {Border::fill, Border::wrap}) {
        settings.sampling = {.border = border, .fill_color = 0xffffffff};
        for (const bool through_image : {false, true})
          EXPECT_EQ(difference(rig->run(Warped{settings, through_image}, white, "GRAY8"), white), "");
      }
    }
  }
}

TEST_P(WarpFilter, TheBufferGivesTheSameBytesEverywhere) {
  std::vector<std::uint32_t> sums;
  for (const WarpSettings& settings : shapes_for(700))
    sums.push_back(checksum(rig->run(Warped{settings}, noise("P016_LE", 700, 350), "P016_LE")));
  EXPECT_EQ(sums, (std::vector<std::uint32_t>{4161276663, 2486575416, 2966448733, 1168752031, 2076256345,
                                              668741936, 49010473, 2808728895, 4163082314}));
}

}  // namespace
}  // namespace gpufilters::test
