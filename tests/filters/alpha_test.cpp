// Weighting by alpha, in every filter that interpolates or averages.
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::BlurMethod;
using reference::BlurSettings;
using reference::Interpolation;
using reference::noise;
using reference::opaque;
using reference::RotateSettings;
using reference::ScaleMethod;
using reference::ScaleSettings;

constexpr std::array kFormats = {"RGBA", "ARGB", "VUYA", "A420", "ARGB64", "RGBA64_LE"};

/// For frames of about 48 x 40.
const std::vector<Step>& steps() {
  static const std::vector<Step> all = {
      RotateSettings{.angle = 30, .fill_color = 0x00ff00ff},
      RotateSettings{.angle = 30, .interpolation = Interpolation::bicubic, .fill_color = 0},
      ThroughImage{{.angle = 30, .fill_color = 0}},
      ThroughImage{{.angle = 30, .interpolation = Interpolation::bicubic, .border = reference::Border::wrap}},
      Warped{{.matrix = {0.9, 0.2, 0.3, 0, 0.8, 4.4, 0.002, 0, 1}, .sampling = {.fill_color = 0}}},
      Warped{{.matrix = {0.9, 0.2, 0.3, 0, 0.8, 4.4, 0.002, 0, 1}, .sampling = {.fill_color = 0}}, true},
      ScaleSettings{{70, 70}},
      ScaleSettings{{70, 19}, ScaleMethod::lanczos},
      ScaleSettings{{5, 3}, ScaleMethod::area},
      BlurSettings{},
      BlurSettings{BlurMethod::box},
      BlurSettings{BlurMethod::pixelate, 10},
  };
  return all;
}

using Alpha = FilterTest;
RUN_ON_EACH_TARGET(Alpha);

TEST_P(Alpha, AClearPixelLendsNoColourAndComesOutBlack) {
  for (const char* format : kFormats) {
    // One colour, on noise that is clear.
    const Picture color = reference::flat(format, 48, 40, 0xffe0a020);
    Picture input = noise(format, 48, 40);
    input.components[3] = reference::Plane(48, 40);
    for (int c = 0; c < 4; ++c) {
      const int span = input.format().span_x(c);
      for (int i = 0; i < 24 * 16; ++i)
        input.components[c]((12 + i % 24) / span, (12 + i / 24) / span) = color.components[c](0, 0);
    }
    const reference::Pixel black = deep_pixel_of(0, input.encoding);
    for (const Step& step : steps()) {
      SCOPED_TRACE(to_string(step) + " on " + format);
      const Picture output = rig->run(step, input, format);
      Picture wanted = reference::flat(format, output.width, output.height, 0xffe0a020);
      wanted.components[3] = output.components[3];
      // At the very rim, subsampled chroma may find no colour and stay neutral.
      const int tolerance = tolerance_for(output.format(), output.format().chroma_width > 1 ? 6 : 1);
      EXPECT_EQ(difference(times_alpha(output), times_alpha(wanted), tolerance), "");
      const std::vector<int>& alphas = output.components[3].values;
      EXPECT_TRUE(std::ranges::any_of(
          alphas, [&](int alpha) { return alpha > 0 && alpha < output.format().max_sample(); }));
      for (std::size_t i = 0; i < alphas.size(); ++i)
        ASSERT_TRUE(alphas[i] > 0 || output.components[0].values[i] == black.color[0]) << i;
    }
  }
}

TEST_P(Alpha, OpaqueFramesGetTheBytesOfFramesWithoutAlpha) {
  for (const auto& [with, without] : {std::pair("RGBA", "RGBx"), {"A420", "I420"}, {"AYUV", "Y444"}}) {
    const Picture input = opaque(noise(with, 48, 40));
    Picture bare(without, 48, 40);
    std::copy_n(input.components.begin(), 3, bare.components.begin());
    for (const Step& step :
         {Step(RotateSettings{.angle = 30}), Step(RotateSettings{30, Interpolation::bicubic}), steps()[6],
          steps()[7], steps()[8], steps()[9], steps()[10], steps()[11]}) {
      Picture output = rig->run(step, input, with);
      EXPECT_EQ(output, opaque(output));
      output.components.pop_back();
      EXPECT_TRUE(output.components == rig->run(step, bare, without).components)
          << to_string(step) << " on " << with;
    }
  }
}

TEST_P(Alpha, CutoutsEqualTheReference) {
  for (const char* format : kFormats) {
    for (const Step& step : steps()) check(step, reference::cutout(format, 48, 40));
  }
}

TEST_P(Alpha, ScalingMeetsOneClearPixelAnywhere) {
  for (const char* format : kFormats) {
    for (const auto& [x, y] : {std::pair(0, 0), {300, 0}, {0, 22}, {300, 22}, {256, 11}}) {
      Picture input = opaque(noise(format, 301, 23));
      input.components[3](x, y) = 0;
      for (const Placement& from : {Placement{}, kUnaligned, Placement{.crop_x = 1}}) {
        check(ScaleSettings{{200, 17}}, input, "I420", from);
        check(ScaleSettings{{3, 2}}, input, "ARGB64", from);
      }
      check(ScaleSettings{{200, 17}}, opaque(input));
    }
  }
}

}  // namespace
}  // namespace gpufilters::test
