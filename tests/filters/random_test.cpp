// Random formats, sizes, placements, settings and chains. The cases are the same on every run, unless
// --gtest_shuffle --gtest_repeat=N asks for N other sets; --gtest_random_seed then repeats one of them.
#include <cmath>
#include <deque>
#include <numeric>
#include <random>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::Direction;

/// Arguments are drawn only inside braces, where their order is fixed.
class Dice {
 public:
  Dice() : random_(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int cases) { return below(cases) == 0; }
  unsigned bits() { return static_cast<unsigned>(random_()); }
  double up_to(double limit) { return bits() * limit / std::mt19937::max(); }

  template <typename Enum>
  Enum one_of(int values) {
    return static_cast<Enum>(below(values));
  }

  Encoding encoding() {
    const Encoding usual = reference::formats()[below(static_cast<int>(reference::formats().size()))].name;
    return one_in(2)
               ? usual
               : Encoding{usual.format->name, one_of<reference::Range>(2), one_of<reference::Matrix>(5)};
  }

  Picture picture() {
    const auto side = [&](int longest) {
      const int length = 1 + below(one_in(4) ? 8 : longest);
      return one_in(3) ? round_up(length, 8) : length;
    };
    const Size size{side(260), side(70)};
    const Encoding kind = encoding();
    const unsigned seed = bits();
    return (one_in(2) ? reference::noise : reference::scene)(kind, size.width, size.height, seed);
  }

  Placement placement() {
    if (!one_in(3)) return kPlacements[below(kPlacements.size())];
    return {1 << below(5), below(40), below(20), below(9), below(4)};
  }

  reference::CannySettings canny() {
    const int aperture = one_in(2) ? 3 : 3 + 2 * below(3);
    const double gain = aperture == 3 ? 1 : aperture == 5 ? 12 : 160;
    return {.low_threshold = up_to(60 * gain),
            .high_threshold = up_to(200 * gain),
            .sigma = up_to(one_in(4) ? 8 : 1.2),
            .norm = one_of<reference::Norm>(2),
            .aperture = aperture,
            .normalize = one_in(5),
            .mode = one_of<reference::CannyMode>(3),
            .edge_color = bits(),
            .auto_threshold = one_in(5)};
  }

  reference::BinarizeSettings binarize() {
    return {.method = one_of<reference::Method>(4),
            .threshold = below(256),
            .weights = one_of<reference::Weights>(4),
            .invert = one_in(2),
            .block_size = 3 + below(one_in(2) ? 12 : 253),
            .offset = below(41) - 20,
            .skip_transparent = one_in(2)};
  }

  reference::RotateSettings rotation() {
    return {.angle = one_in(5) ? 90.0 * below(4) : up_to(800) - 400,
            .interpolation = one_of<reference::Interpolation>(3),
            .canvas = one_of<reference::Canvas>(4),
            .border = one_of<reference::Border>(4),
            .fill_color = bits(),
            .center_x = one_in(2) ? 0.5 : up_to(1),
            .center_y = one_in(2) ? 0.5 : up_to(1),
            .pixel_aspect = one_in(2) ? 1 : (10 + below(14)) / 16.0,
            .chroma_on_left = one_in(2),
            .chroma_on_top = one_in(4)};
  }

  reference::ScaleSettings scaling() {
    return {.size = {1 + below(one_in(3) ? 6 : 300), 1 + below(one_in(3) ? 4 : 80)},
            .method = one_of<reference::ScaleMethod>(5),
            .fit = one_of<reference::Fit>(3),
            .antialias = !one_in(4),
            .fill_color = bits(),
            .from = {one_in(2), one_in(4)},
            .to = {one_in(2), one_in(4)}};
  }

  reference::LevelsSettings levels() {
    return {.method = one_of<reference::LevelsMethod>(4),
            .black = below(2 << below(16)) - 1,
            .white = below(2 << below(16)) - 1,
            .gamma = one_in(2) ? 1 : std::pow(10, up_to(2) - 1),
            .clip = up_to(one_in(2) ? 2 : 49),
            .clip_limit = one_in(4) ? 0 : up_to(40),
            .tiles = 1 + below(one_in(4) ? 32 : 5)};
  }

  reference::BlurSettings blur() {
    reference::BlurSettings settings{.method = one_of<reference::BlurMethod>(5),
                                     .size = 1 + below(one_in(3) ? 255 : 9),
                                     .sigma = up_to(one_in(4) ? 32 : 2.5),
                                     .amount = up_to(8),
                                     .where = one_of<reference::Where>(3)};
    for (int count = below(5); count > 0; --count)
      settings.regions.push_back({below(200) - 20, below(60) - 10, below(90), below(40)});
    return settings;
  }

  reference::MorphologySettings morphology() {
    return {one_of<reference::Operation>(7), one_of<reference::WindowShape>(3),
            1 + below(one_in(3) ? 63 : 9)};
  }

  reference::HistogramSettings histogram(Size size) {
    const reference::Rectangle part{below(size.width + 1), below(size.height + 1), below(size.width + 2),
                                    below(size.height + 2)};
    return {one_of<reference::Channels>(3), one_in(2) ? part : reference::Rectangle{}, one_in(2)};
  }

  /// One whose bytes are fixed.
  Step step() {
    switch (below(12)) {
      case 0: return one_of<reference::Weights>(4);
      case 1: return binarize();
      case 2: return one_of<Direction>(8);
      case 3: return rotation();
      case 4: return levels();
      case 5:
      case 6: return scaling();
      case 7:
      case 8: return blur();
      case 9: return morphology();
      default: return canny();
    }
  }

 private:
  std::mt19937 random_;
};

class Random : public FilterTest {
 protected:
  Dice dice;
};
RUN_ON_EACH_TARGET(Random);

TEST_P(Random, FiltersEqualTheReference) {
  for (int round = 0; round < 450; ++round) {
    const Picture input = dice.picture();
    const Encoding to = dice.one_in(2) ? input.encoding : dice.encoding();
    const std::array placements = {dice.placement(), dice.placement()};
    check(dice.step(), input, to, placements[0], placements[1]);
    check_counts(dice.histogram(input.size()), input, placements[0]);
    if (round % 8 == 0)
      check(ThroughImage{dice.rotation()}, input, input.encoding, placements[0], placements[1]);
  }
}

TEST_P(Random, ChainsEqualTheReference) {
  for (int round = 0; round < 25 && !HasFailure(); ++round) {
    Picture want = dice.picture();
    std::vector<Step> steps(2 + dice.below(4));
    std::deque<DeviceFrame> frames;
    frames.emplace_back(*engine, want, dice.placement());
    testing::Message chain;
    chain << want;
    for (Step& step : steps) {
      step = dice.step();
      Encoding to = dice.encoding();
      if (&step == &steps.back() && to.format->filler_offset >= 0)
        to = "BGRA";  // Its x could be moved or made.
      want = expected(step, want, to);
      frames.emplace_back(*engine, to, want.size(), dice.placement());
      chain << ", " << to_string(step) << " to " << want;
    }
    for (std::size_t i = 0; i < steps.size(); ++i) rig->submit(steps[i], frames[i], frames[i + 1]);
    EXPECT_EQ(difference(frames.back().read(), want), "") << chain;
  }
}

// The laws below ask the reference nothing, so they would catch a fault that it shared.

TEST_P(Random, AFlipAndItsInverseChangeNothing) {
  for (int round = 0; round < 60; ++round) {
    const Picture input = dice.picture();
    const auto direction = dice.one_of<Direction>(8);
    if (swaps_sides(direction) && input.format().chroma_width != input.format().chroma_height) continue;
    const Direction inverse = direction == Direction::right_90  ? Direction::left_90
                              : direction == Direction::left_90 ? Direction::right_90
                                                                : direction;
    const Picture flipped = rig->run(direction, input, input.encoding, dice.placement());
    ASSERT_EQ(difference(rig->run(inverse, flipped, input.encoding, dice.placement()), input), "");
  }
}

TEST_P(Random, BinsSumToTheSamplesAndRegionsToTheWhole) {
  for (int round = 0; round < 60; ++round) {
    const Picture input = dice.picture();
    const auto channels = dice.one_of<reference::Channels>(3);
    const int split = 2 + 2 * dice.below(input.width / 2 + 1);
    const auto whole = rig->count({channels}, input);
    const auto left = rig->count({channels, {0, 0, split, 0}}, input);
    const auto right = rig->count({channels, {split, 0, 0, 0}}, input);
    for (std::size_t c = 0; c < whole.size(); ++c) {
      const bool as_stored =
          channels == reference::Channels::yuv && input.format().is_chroma(static_cast<int>(c));
      EXPECT_EQ(std::accumulate(whole[c].begin(), whole[c].end(), 0U),
                input.components[as_stored ? c : 0].values.size())
          << input;
      for (int level = 0; level < 256; ++level)
        ASSERT_EQ(left[c][level] + right[c][level], whole[c][level]) << input;
    }
  }
}

TEST_P(Random, HigherThresholdsOnlyRemoveEdges) {
  for (int round = 0; round < 30; ++round) {
    const Picture input = dice.picture();
    reference::CannySettings settings = dice.canny();
    settings.mode = reference::CannyMode::edges;
    settings.auto_threshold = false;
    const Picture more = rig->run(settings, input, "GRAY8");
    (dice.one_in(2) ? settings.low_threshold : settings.high_threshold) *= 1.5;
    const Picture fewer = rig->run(settings, input, "GRAY8");
    EXPECT_TRUE(std::ranges::equal(fewer.components[0].values, more.components[0].values, std::less_equal()))
        << to_string(settings) << " on " << input;
  }
}

}  // namespace
}  // namespace gpufilters::test
