// Holds the reference itself to outside facts: OpenCV's results, values worked out by hand, and real numbers.
#include "reference/reference.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace reference {
namespace {

using testing::ElementsAre;

uint32_t digest(const Picture& picture) {
  const std::vector<int>& values = picture.components[0].values;
  return std::accumulate(values.begin(), values.end(), 0U,
                         [](uint32_t sum, int value) { return sum * 31 + value; });
}

double share_of_white(const Plane& plane) {
  return static_cast<double>(std::count(plane.values.begin(), plane.values.end(), 255)) /
         static_cast<double>(plane.values.size());
}

Picture gray_picture(int width, const std::vector<int>& levels) {
  Picture picture("GRAY8", width, static_cast<int>(levels.size()) / width);
  picture.components[0].values = levels;
  return picture;
}

std::vector<Encoding> color_spaces() {
  std::vector<Encoding> all;
  for (const Range range : {Range::full, Range::limited}) {
    all.insert(all.end(), {{"GRAY8", range}, {"RGB", range}});
    for (int matrix = 0; matrix < 5; ++matrix) all.emplace_back("Y444", range, static_cast<Matrix>(matrix));
  }
  return all;
}

// The numbers in these two tests are those of OpenCV 4.6 on the same pixels.

TEST(Reference, CannyEqualsOpenCv) {
  const auto edges = [](const CannySettings& settings) {
    return digest(canny(noise("GRAY8", 97, 61, 1), "GRAY8", settings));
  };
  EXPECT_THAT(gaussian_taps(1), ElementsAre(1, 14, 62, 102, 62, 14, 1));
  EXPECT_EQ(edges({}), 0x0f715ac8U);
  EXPECT_EQ(edges({300, 600, 0, Norm::l1}), 0x1fc195beU);
  EXPECT_EQ(edges({20.5, 40.25, 2.3}), 0x59ab5f54U);
  EXPECT_EQ(edges({2, 4, 8, Norm::l1}), 0x41c01efdU);
  EXPECT_EQ(edges({600, 1500, 1, Norm::l2, 5}), 0x747e79e4U);
  EXPECT_EQ(edges({8000, 20000, 1, Norm::l1, 7}), 0xee45d531U);
}

TEST(Reference, BinarizeEqualsOpenCv) {
  Picture picture = noise("GRAY8", 97, 61, 1);
  const auto adaptive = [&](int block_size, int offset) {
    return digest(
        binarize(picture, "GRAY8", {.method = Method::adaptive, .block_size = block_size, .offset = offset}));
  };
  EXPECT_EQ(adaptive(15, 5), 0xc9de3d92U);
  EXPECT_EQ(adaptive(3, 0), 0x171ef1a0U);
  EXPECT_EQ(adaptive(101, -4), 0xffb2d438U);

  const auto otsu_and_triangle_after = [&](int (*change)(int)) {
    for (int& level : picture.components[0].values) level = change(level);
    return std::pair(binarize_threshold(picture, {Method::otsu}),
                     binarize_threshold(picture, {Method::triangle}));
  };
  EXPECT_EQ(otsu_and_triangle_after([](int level) { return level * level / 255; }), std::pair(102, 22));
  EXPECT_EQ(otsu_and_triangle_after([](int level) { return 255 - level; }), std::pair(151, 233));
  EXPECT_EQ(otsu_and_triangle_after([](int) { return 0; }), std::pair(0, 1));
  EXPECT_EQ(otsu_and_triangle_after([](int) { return 255; }), std::pair(0, 254));
}

TEST(Reference, OtsuTellsATieFromOnePixelInTheLargestFrame) {
  Bins bins{};
  bins[0] = bins[127] = bins[254] = 16384 * 16384 / 3;
  EXPECT_EQ(otsu_threshold(bins), 0);
  ++bins[254];
  EXPECT_EQ(otsu_threshold(bins), 127);
}

TEST(Reference, AutoThresholdFollowsTheLightAndIgnoresNoise) {
  const CannySettings automatic{.auto_threshold = true};
  const Plane bright = luma(scene("GRAY8", 320, 240));
  const Plane grain = noise("GRAY8", 320, 240).components[0];
  const Plane edges = canny_edges(bright, automatic);
  const Plane dim =
      canny_edges(Plane::of(320, 240, [&](int x, int y) { return bright(x, y) / 3; }), automatic);
  const Plane wall =
      canny_edges(Plane::of(320, 240, [&](int x, int y) { return 120 + grain(x, y) / 32; }), automatic);
  const Plane both = Plane::of(320, 240, [&](int x, int y) { return edges(x, y) & dim(x, y); });

  EXPECT_GT(share_of_white(edges), 0.01);
  EXPECT_GT(share_of_white(both), 0.7 * std::max(share_of_white(edges), share_of_white(dim)));
  EXPECT_EQ(share_of_white(wall), 0);
}

TEST(Reference, TheSnakeHangsOnItsSeed) {
  EXPECT_GT(share_of_white(canny_edges(luma(snake("GRAY8", 320, 240)))), 0.1);
  EXPECT_EQ(share_of_white(canny_edges(luma(snake("GRAY8", 320, 240, false)))), 0);
}

TEST(Reference, PacksKnownColors) {
  const auto orange = [](const Encoding& encoding, int width = 1) {
    return pack(flat(encoding, width, 1, 0x40ff8000));
  };
  EXPECT_THAT(orange("ABGR"), ElementsAre(0x40, 0, 0x80, 0xff));
  EXPECT_THAT(orange("xRGB"), ElementsAre(255, 0xff, 0x80, 0));
  EXPECT_THAT(orange("BGR"), ElementsAre(0, 0x80, 0xff, 0));
  EXPECT_THAT(orange("GRAY16_BE"), ElementsAre(151, 151, 0, 0));
  EXPECT_THAT(orange("UYVY", 2), ElementsAre(53, 146, 193, 146));
  EXPECT_THAT(orange({"YVYU", Range::limited, Matrix::bt709}), ElementsAre(141, 189, 0, 59));
  EXPECT_THAT(orange("NV21"), ElementsAre(146, 0, 0, 0, 0, 0, 0, 0, 193, 53, 0, 0));
  EXPECT_THAT(orange("P010_10LE"), ElementsAre(0, 146, 0, 0, 0, 0, 0, 0, 0, 53, 0, 193));
  EXPECT_THAT(orange("RGB16"), ElementsAre(0x00, 0xfc, 0, 0));
  EXPECT_THAT(orange("BGR10A2_LE"), ElementsAre(0x00, 0x08, 0xf8, 0x7f));
}

TEST(Reference, UnpacksWhatItPacked) {
  ASSERT_EQ(formats().size(), 64U);
  for (const Format& format : formats()) {
    const Picture picture = noise(format.name, 7, 5);
    Layout layout = padded_layout(format, 7, 5, 3, 5);
    const std::vector<uint8_t> bytes = pack(picture, layout, 0xa5);
    EXPECT_EQ(difference(unpack(bytes, format.name, 7, 5, layout), picture), "");
    layout.left = 3, layout.top = 1;
    EXPECT_EQ(difference(unpack(bytes, format.name, 4, 3, layout), crop(picture, {3, 1, 4, 3})), "");
    EXPECT_THROW(unpack(bytes, format.name, 7, 50, layout), std::out_of_range);
  }
}

TEST(Reference, DeepConversionIsWithinHalfAStepOfRealNumbers) {
  std::vector<Encoding> encodings;
  for (const Range range : {Range::full, Range::limited}) {
    for (const char* name :
         {"GRAY16_LE", "RGB10A2_LE", "ARGB64", "Y444_10LE", "Y444_12BE", "Y444_16LE", "Y444", "RGB"})
      encodings.emplace_back(name, range, static_cast<Matrix>(encodings.size() % 5));
  }
  for (const Encoding& from : encodings) {
    const Picture colors = noise(from, 500, 1);
    for (const Encoding& to : encodings) {
      const DeepConversion recolor(from, to);
      double worst = 0;
      for (int x = 0; x < colors.width; ++x) {
        const Color color = deep_pixel_at(colors, x, 0).color;
        const auto exact = convert_deep_exactly({1.0 * color[0], 1.0 * color[1], 1.0 * color[2]}, from, to);
        for (int c = 0; c < to.format->colors(); ++c)
          worst = std::max(worst, std::abs(recolor(color)[c] - exact[c]));
      }
      EXPECT_LT(worst, 0.51) << to_string(from) << " to " << to_string(to);
    }
  }
}

TEST(Reference, DeepConversionGivesBt2100sValues) {
  const DeepConversion to_yuv(Encoding("ARGB64"), Encoding("Y444_10LE", Range::limited, Matrix::bt2020));
  EXPECT_THAT(to_yuv({65535, 65535, 65535}), ElementsAre(940, 512, 512));
  EXPECT_THAT(to_yuv({65535, 0, 0}), ElementsAre(294, 387, 960));
  EXPECT_THAT(to_yuv({0, 0, 65535}), ElementsAre(116, 960, 476));
}

TEST(Reference, GammaInIntegersIsWithinATenthOfASixteenBitStep) {
  for (const double gamma : {0.1, 0.45, 2.2, 10.0}) {
    for (int sample = 0; sample <= 65535; ++sample) {
      const auto got = static_cast<double>(apply_gamma((int64_t{sample} << 30) / 65535, gamma));
      ASSERT_NEAR(std::ldexp(got, -30) * 65535, std::pow(sample / 65535.0, 1 / gamma) * 65535, 0.1)
          << gamma << " at " << sample;
    }
  }
}

TEST(Reference, DifferenceSeesOneSample) {
  const Picture want = flat("A420", 5, 3, 0x80808080);
  Picture got = want;
  got.components[3](4, 2) += 2;
  EXPECT_THAT(difference(got, want, 1), testing::HasSubstr("is 130 at (4, 2), wanted 128"));
  EXPECT_EQ(difference(got, want, 2), "");
  EXPECT_NE(difference(flat("I420", 5, 3, 0x80808080), want, 255), "");
}

TEST(Reference, ConversionIsRealArithmeticRounded) {
  for (const Encoding& from : color_spaces()) {
    for (const Encoding& to : color_spaces()) {
      const ColorConversion conversion(from, to);
      double worst = 0;
      for (int corner = 0; corner < 6 * 6 * 6; ++corner) {
        const Color color = {corner % 6 * 51, corner / 6 % 6 * 51, corner / 36 * 51};
        const auto exact = convert_exactly(color, from, to);
        for (int c = 0; c < 3; ++c) worst = std::max(worst, std::abs(conversion(color)[c] - exact[c]));
      }
      EXPECT_LT(worst, 0.51) << to_string(from) << " to " << to_string(to);
    }
  }
}

TEST(Reference, ConversionAgreesWithLumaAndGrayLevels) {
  Picture ramp("GRAY8", 256, 1);
  std::iota(ramp.components[0].values.begin(), ramp.components[0].values.end(), 0);
  for (const Encoding& space : color_spaces()) {
    EXPECT_EQ(difference(convert(ramp, space), from_levels(ramp.components[0], space)), "");
    if (space.format->family == Family::rgb && space.range == Range::limited) continue;  // Luma rounds twice.
    const Picture picture = noise(space, 64, 64);
    EXPECT_EQ(difference(convert(picture, "GRAY8"), gray(picture, "GRAY8")), "") << picture;
  }
}

TEST(Reference, WideningLosesNothing) {
  for (const Range range : {Range::full, Range::limited}) {
    const Picture picture = noise({"I420", range}, 64, 64);
    EXPECT_EQ(difference(convert(convert(picture, {"P010_10LE", range}), picture.encoding), picture), "");
    EXPECT_EQ(flat({"I420_10LE", range}, 1, 1, 0xff808080).components[1](0, 0), 512);
  }
}

TEST(Reference, FlipsAsNamed) {
  const auto flipped = [](Direction direction) {
    return flip(gray_picture(3, {1, 2, 3, 4, 5, 6}), "GRAY8", direction).components[0].values;
  };
  EXPECT_THAT(flipped(Direction::horizontal), ElementsAre(3, 2, 1, 6, 5, 4));
  EXPECT_THAT(flipped(Direction::vertical), ElementsAre(4, 5, 6, 1, 2, 3));
  EXPECT_THAT(flipped(Direction::half_turn), ElementsAre(6, 5, 4, 3, 2, 1));
  EXPECT_THAT(flipped(Direction::right_90), ElementsAre(4, 1, 5, 2, 6, 3));
  EXPECT_THAT(flipped(Direction::left_90), ElementsAre(3, 6, 2, 5, 1, 4));
  EXPECT_THAT(flipped(Direction::ul_lr), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(flipped(Direction::ur_ll), ElementsAre(6, 3, 5, 2, 4, 1));
}

TEST(Reference, RotatesClockwiseOnEachCanvas) {
  const Picture square = noise("I420", 16, 16);
  EXPECT_EQ(difference(rotate(square, "I420", {.angle = 90}), flip(square, "I420", Direction::right_90)), "");

  const Picture white = flat("GRAY8", 300, 200, 0xffffffff);
  const auto turned = [&](Canvas canvas) { return rotate(white, "GRAY8", {.angle = 30, .canvas = canvas}); };
  const std::vector<int> expanded = turned(Canvas::expand).components[0].values;
  EXPECT_EQ(turned(Canvas::expand).size(), (Size{360, 324}));
  EXPECT_NEAR(std::accumulate(expanded.begin(), expanded.end(), 0) / 255.0, 300 * 200, 30);
  EXPECT_EQ(turned(Canvas::zoom), white);
  EXPECT_EQ(turned(Canvas::crop), crop(white, {0, 0, 184, 122}));
}

TEST(Reference, IntegerRotationIsWithinTwoLevelsOfRealArithmetic) {
  for (const Picture& picture : {checkerboard("GRAY8", 200, 150, 1), checkerboard("GRAY16_LE", 16384, 3, 1),
                                 noise("I422_10LE", 131, 77)}) {
    for (const Interpolation interpolation : {Interpolation::bilinear, Interpolation::bicubic}) {
      for (const double angle : {0.003, 30.0, -200.5}) {
        const RotateSettings settings{.angle = angle, .interpolation = interpolation, .border = Border::wrap};
        EXPECT_EQ(difference(rotate(picture, picture.encoding, settings),
                             rotate_exactly(picture, picture.encoding, settings),
                             2 * picture.format().max_sample() / 255),
                  "")
            << angle;
      }
    }
  }
}

TEST(Reference, SummarizesAHistogram) {
  const Histogram result = histogram(gray_picture(4, {0, 10, 30, 255}), {Channels::luma});
  const Channel& channel = result.channels.at(0);
  EXPECT_EQ(result.pixels, 4U);
  EXPECT_THAT((std::array{channel.min, channel.median, channel.max}), ElementsAre(0, 10, 255));
  EXPECT_THAT((std::array{channel.mean, channel.clipped_low, channel.clipped_high}),
              ElementsAre(73.75, 0.25, 0.25));

  const Histogram straddling = histogram(flat("NV12", 8, 8, 0xff000000), {Channels::yuv, {1, 1, 2, 1}});
  EXPECT_EQ(straddling.channels.at(0).bins[16], 2U);
  EXPECT_EQ(straddling.channels.at(1).bins[128], 2U);
}

}  // namespace
}  // namespace reference
