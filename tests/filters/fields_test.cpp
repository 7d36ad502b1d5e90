// Interlaced frames through the steps around every filter, and the deinterlacer.
#include "filters/deinterlace.hpp"
#include "filters/prepared.hpp"
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::by_fields;
using reference::Direction;
using reference::noise;

constexpr Placement kInterlaced = {.is_interlaced = true};
constexpr std::array kFieldFormats = {"NV12", "I420", "A420", "P010_10LE", "YUY2", "RGBA", "GRAY8"};

class FieldFilter : public FilterTest {
 protected:
  static reference::AnyFilter plainly(const Step& step) {
    return [step](const Picture& picture, const Encoding& to) { return expected(step, picture, to); };
  }

  void expect_interlaced(const Step& step, const Picture& input, const Picture& want) {
    EXPECT_EQ(difference(rig->run(step, input, want.encoding, kInterlaced, kInterlaced), want), "")
        << to_string(step) << " on " << input;
  }

  /// Of every field that three frames, or fewer, can give.
  void check_deinterlacing(const char* format, Size size, const Placement& placement) {
    const std::array pictures = {reference::scene(format, size.width, size.height),
                                 noise(format, size.width, size.height),
                                 reference::scene(format, size.width, size.height, 1)};
    Prepared<Deinterlace> filter(*engine);
    const DeinterlaceSettings always{DeinterlaceMode::Interlaced};
    for (int turn = 0; turn < 8; ++turn) {
      const Picture &past = pictures[turn % 3], &now = pictures[turn / 3], &future = pictures[(turn + 1) % 2];
      const DeviceFrame before(*engine, past, kPlacements[turn]), source(*engine, now, placement),
          after(*engine, future, {});
      const DeviceFrame target(*engine, format, size, placement);
      const bool has_past = turn != 0 && turn != 5, has_future = turn != 1 && turn != 5,
                 is_second = turn % 4 > 1;
      filter.prepare(source.frame().info, target.frame().info, always);
      filter.run({.source = source.frame(),
                  .target = target.frame(),
                  .previous = has_past ? std::optional(before.frame()) : std::nullopt,
                  .next = has_future ? std::optional(after.frame()) : std::nullopt,
                  .field = turn % 2,
                  .is_second_field = is_second},
                 always);
      const Picture want = storable(
          deinterlace(has_past ? &past : nullptr, now, has_future ? &future : nullptr, turn % 2, is_second));
      ASSERT_EQ(difference(target.read(), want), "") << now << ", turn " << turn;
    }
  }
};
RUN_ON_EACH_TARGET(FieldFilter);

TEST_P(FieldFilter, EachFieldIsAPictureToFiltersOfNeighbours) {
  const std::vector<Step> steps = {
      reference::CannySettings{},      reference::CannySettings{.auto_threshold = true},
      reference::BlurSettings{},       reference::BlurSettings{.method = reference::BlurMethod::median},
      reference::MorphologySettings{}, reference::BinarizeSettings{.method = reference::Method::adaptive},
      reference::Weights::average};
  for (const char* format : kFieldFormats) {
    for (const int height : {2, 7, 33, 36, 38}) {
      const Picture input = noise(format, 21, height);
      for (const Step& step : steps) expect_interlaced(step, input, by_fields(input, format, plainly(step)));
    }
  }
}

TEST_P(FieldFilter, ConversionKeepsEachFieldsChroma) {
  for (const char* from : kFieldFormats) {
    for (const char* to : kFieldFormats) {
      for (const int height : {2, 3, 8, 9, 10, 11}) {
        const Picture input = noise(from, 19, height);
        expect_interlaced(Direction::identity, input, by_fields(input, to, reference::convert));
      }
    }
  }
}

TEST_P(FieldFilter, AFramesFiguresAreThoseOfBothFields) {
  for (const Step& step : {Step(reference::BinarizeSettings{.method = reference::Method::otsu}),
                           Step(reference::LevelsSettings{})}) {
    for (const char* format : kFieldFormats) {
      for (const char* to : {format, "RGB", "NV12"}) {
        const Picture input = reference::scene(format, 30, 22);
        expect_interlaced(step, input, with_fields_together(input, to, plainly(step)));
      }
    }
  }
}

TEST_P(FieldFilter, ARegionCoversTheSameRowsOfTheFrame) {
  const Picture input = noise("GRAY8", 20, 24);
  const Picture output = rig->run(
      reference::BlurSettings{
          .where = reference::Where::inside,
          .regions = {{0, 5, 20, 8}},
      },
      input, "GRAY8", kInterlaced, kInterlaced);
  for (int y = 0; y < 24; ++y)
    EXPECT_EQ(crop(output, {0, y, 20, 1}) != crop(input, {0, y, 20, 1}), y >= 5 && y < 13) << y;
}

TEST_P(FieldFilter, UpsideDownEachRowKeepsItsFieldsColour) {
  for (const int height : {8, 9, 10, 11}) {
    const auto striped = [&](unsigned even, unsigned odd) {
      return woven(reference::flat("NV12", 8, (height + 1) / 2, even),
                   reference::flat("NV12", 8, height / 2, odd));
    };
    expect_interlaced(Direction::vertical, striped(0xffd07828, 0xff1e5ac8),
                      height % 2 == 0 ? striped(0xff1e5ac8, 0xffd07828) : striped(0xffd07828, 0xff1e5ac8));
  }
}

TEST_P(FieldFilter, ACropLeavesEachFieldItsChroma) {
  const Picture whole =
      woven(reference::flat("I420", 8, 12, 0xffd07828), reference::flat("I420", 8, 12, 0xff1e5ac8));
  const DeviceFrame source(*engine, whole, kInterlaced);
  Prepared<Deinterlace> copy(*engine);
  for (int top = 0; top < 4; ++top) {
    const DeviceFrame target(*engine, "RGB", {8, 16}, kInterlaced);
    const Frame part{source.frame().buffer, source.frame().info.cropped({0, top, 8, 16})};
    copy.prepare(part.info, target.frame().info, {DeinterlaceMode::Disabled});
    copy.run(part, target.frame(), {DeinterlaceMode::Disabled});
    EXPECT_EQ(difference(target.read(), crop(by_fields(whole, "RGB", reference::convert), {0, top, 8, 16})),
              "")
        << top;
  }
}

TEST_P(FieldFilter, ATurnTakesOnePictureOfTheEarlierField) {
  for (const char* format : kFieldFormats) {
    const Picture input = noise(format, 20, 14);
    for (const Step& step : {Step(Direction::right_90), Step(reference::RotateSettings{.angle = 20})}) {
      EXPECT_EQ(difference(rig->run(step, input, format, kInterlaced),
                           expected(step, deinterlace(nullptr, input, nullptr, 0, false), format)),
                "")
          << format;
    }
  }
}

TEST_P(FieldFilter, DeinterlacesEveryFormat) {
  for (std::size_t turn = 0; const reference::Format& format : reference::formats()) {
    check_deinterlacing(format.name.c_str(), {40, 12}, {});
    check_deinterlacing(format.name.c_str(), {37, 11}, kPlacements[turn++ % kPlacements.size()]);
  }
  for (const int height : {1, 2, 3, 5}) check_deinterlacing("NV12", {1, height}, {});
}

TEST_P(FieldFilter, EachKernel) {
  for (const char* format : {"NV12", "Y210"}) check_deinterlacing(format, {18, 3}, kTight);
}

}  // namespace
}  // namespace gpufilters::test
