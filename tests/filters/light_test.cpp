// Changes of light, and gpucolor's balance and look-up tables, beside real numbers.
#include "filters/color.hpp"
#include "filters/prepared.hpp"
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::Lut;
using reference::noise;
using reference::scene;
using Transfer = reference::Transfer;

constexpr reference::Light kPq{Transfer::pq, true}, kHlg{Transfer::hlg, true}, kWideSdr{Transfer::sdr, true};

Encoding in_light(const char* format, const reference::Light& light) {
  Encoding encoding(format);
  encoding.light = light;
  encoding.matrix = light.is_wide ? reference::Matrix::bt2020 : reference::Matrix::bt709;
  return encoding;
}

class ColorFilter : public FilterTest {
 protected:
  Picture converted(const Picture& input, const Encoding& to, const Placement& placement = {}) {
    return rig->run(reference::Direction::identity, input, to, placement, placement);
  }

  Picture graded(const Picture& input, const Encoding& to, const reference::GradeSettings& plan,
                 const Placement& placement = {}) {
    const GradeSettings settings{
        {plan.brightness, plan.contrast, plan.saturation, plan.hue},
        plan.lut != nullptr ? std::make_shared<Cube>(Cube::parse(plan.lut->text(), "")) : nullptr,
        plan.strength};
    const DeviceFrame source(*engine, input, placement), target(*engine, to, input.size(), placement);
    if (!filter_) filter_.emplace(*engine);
    filter_->prepare(source.frame().info, target.frame().info, settings);
    filter_->run(source.frame(), target.frame(), settings);
    return target.read();
  }

  void check_grade(const Picture& input, const Encoding& to, const reference::GradeSettings& plan,
                   int levels = 1) {
    EXPECT_EQ(difference(graded(input, to, plan), grade(input, to, plan), tolerance_for(*to.format, levels)),
              "")
        << input;
  }

 private:
  std::optional<Prepared<Grade>> filter_;
};
RUN_ON_EACH_TARGET(ColorFilter);

TEST_P(ColorFilter, EveryLightBecomesEveryOtherWithinHalfALevel) {
  std::vector<reference::Light> lights = {{}, kWideSdr, kPq, kHlg};
  for (const double peak : {100, 204, 4000, 10000}) lights.push_back({Transfer::pq, true, peak});
  for (const reference::Light& from : lights) {
    const Picture input = noise(in_light("ARGB64", from), 128, 64);
    for (const reference::Light& to : std::span(lights).first(4)) {
      if (from.transfer == to.transfer && from.is_wide == to.is_wide) continue;
      const Picture want = relight(input, in_light("RGBA64_LE", to));
      Picture got = converted(input, want.encoding);
      // Nothing is promised where a channel is darker than level 16.
      for (std::size_t i = 0; i < got.components[0].values.size(); ++i) {
        if (std::ranges::all_of(std::span(want.components).first(3),
                                [i](const auto& plane) { return plane.values[i] > 16 * 257; }))
          continue;
        for (int c = 0; c < 3; ++c) got.components[c].values[i] = want.components[c].values[i];
      }
      EXPECT_EQ(difference(got, want, 200), "") << static_cast<int>(from.transfer) << " at " << from.peak
                                                << " to " << static_cast<int>(to.transfer);
    }
  }
}

TEST_P(ColorFilter, BlackAndThePeakBecomeBlackAndWhite) {
  for (const reference::Light& light : {kPq, kHlg, kWideSdr}) {
    for (const unsigned color : {0xff000000, 0xffffffff}) {
      EXPECT_EQ(difference(converted(reference::flat(in_light("P010_10LE", light), 8, 4, color), "RGBA64_LE"),
                           reference::flat("RGBA64_LE", 8, 4, color), 2),
                "");
    }
  }
}

TEST_P(ColorFilter, TonesAreMappedBetweenAllFormats) {
  const auto& all = reference::formats();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Picture hdr = relight(scene(in_light("ARGB64", {}), 37, 7), in_light(all[i].name.c_str(), kHlg));
    const Encoding to = in_light(all[(7 * i + 3) % all.size()].name.c_str(), {});
    if (to.format->family == reference::Family::gray) continue;  // The reference's luma has other weights.
    EXPECT_EQ(difference(converted(hdr, to, kPlacements[i % kPlacements.size()]), relight(hdr, to),
                         tolerance_for(*to.format, 2)),
              "")
        << hdr;
  }
}

TEST_P(ColorFilter, AFilterSeesSdr) {
  const Picture hdr = relight(scene(in_light("ARGB64", {}), 40, 24), in_light("P010_10LE", kPq));
  const Picture sdr = converted(hdr, in_light("P010_10LE", {}));
  const Encoding out = in_light("NV12", {});
  for (const Step& step : {Step(reference::CannySettings{}), Step(reference::BlurSettings{}),
                           Step(reference::Direction::right_90)})
    EXPECT_EQ(difference(rig->run(step, hdr, out), expected(step, sdr, out)), "") << to_string(step);

  const Step blur = reference::BlurSettings{};
  EXPECT_EQ(difference(rig->run(blur, sdr, hdr.encoding),
                       converted(expected(blur, sdr, sdr.encoding), hdr.encoding)),
            "");
}

TEST_P(ColorFilter, AScalingMapsTheTonesOfItsPictureAndNotOfItsBars) {
  const Picture hdr = relight(scene(in_light("ARGB64", {}), 64, 32), in_light("A444_10LE", kPq));
  const reference::ScaleSettings padding{
      .size = {32, 32}, .fit = reference::Fit::pad, .fill_color = 0xff336699};
  const Picture got = rig->run(padding, hdr, "RGBA");
  Encoding fine = in_light("A444_10LE", kPq);
  Picture small = scale(hdr, fine, {.size = {32, 16}});
  small.encoding = fine;
  EXPECT_EQ(difference(crop(got, {0, 8, 32, 16}), relight(small, "RGBA"), 3), "");
  EXPECT_EQ(difference(crop(got, {0, 0, 32, 8}), reference::flat("RGBA", 32, 8, 0xff336699)), "");
}

TEST_P(ColorFilter, BalancesAndGradesEveryFormat) {
  const Lut lut = Lut::sample(9);
  const auto& all = reference::formats();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Picture input = scene(all[i].name, 38, 7);
    const reference::Format& other = all[(5 * i + 1) % all.size()];
    for (const Encoding& to :
         {input.encoding, Encoding(other.family == reference::Family::gray ? "RGB" : other.name)}) {
      check_grade(input, to, {.brightness = -0.02, .contrast = 0.9, .saturation = 0.8, .hue = 0.1});
      check_grade(input, to, {.saturation = 0.5, .lut = &lut, .strength = 0.7});
    }
  }
}

TEST_P(ColorFilter, EveryColourGoesThroughEveryKindOfTable) {
  for (const auto& [cube, curves] : {std::pair(2, 0), {33, 0}, {0, 2}, {0, 4096}, {17, 64}}) {
    const Lut lut = Lut::sample(cube, curves);
    for (const char* format : {"RGBA", "BGRx", "NV12"})
      check_grade(noise(format, 128, 32), format, {.lut = &lut});
    const Picture deep = noise("ARGB64", 128, 32);
    EXPECT_EQ(difference(graded(deep, "ARGB64", {.lut = &lut}), grade(deep, "ARGB64", {.lut = &lut}), 4), "");
  }
}

TEST_P(ColorFilter, TheEndsOfEachSettingDoNotOverflow) {
  for (const char* format : {"Y444", "Y444_10LE"}) {
    for (const double end : {-1.0, 1.0})
      check_grade(noise(format, 64, 16), format,
                  {.brightness = end, .contrast = 1 + end, .saturation = 1 - end, .hue = end / 4}, 2);
  }
}

/// The reference has only real numbers, so this holds every device to the bytes that the others give.
TEST_P(ColorFilter, EachKernel) {
  const Lut lut = Lut::sample(3, 5);
  std::uint32_t sum = 0;
  for (const reference::Light& light : {kPq, kHlg}) {
    sum += checksum(converted(noise(in_light("P010_10LE", light), 34, 4), "NV12", kTight));
    sum += checksum(converted(noise("RGBA", 17, 3), in_light("ARGB64", light), kTight));
  }
  for (const char* format : {"RGBA", "NV12", "ARGB64"})
    sum += checksum(
        graded(noise(format, 34, 3), format, {.contrast = 1.1, .lut = &lut, .strength = 0.9}, kTight));
  EXPECT_EQ(sum, 2783621941U);
}

}  // namespace
}  // namespace gpufilters::test
