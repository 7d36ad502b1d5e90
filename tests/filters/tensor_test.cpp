// A model's batch.
#include "filters/tensor.hpp"

#include <cmath>
#include <cstring>
#include <list>

#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

using reference::noise;
using Items = std::vector<TensorMaker::Item>;

double half_to_double(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

/// Grays and dull colours, since scaling before and after a conversion differ where that clips.
Picture dull_noise(const char* format, int width, int height, int seed = 0) {
  Picture picture = noise(format, width, height, seed);
  const int most = picture.format().max_sample();
  for (reference::Plane& plane : picture.components) {
    for (int& value : plane.values) value = most * 2 / 5 + value / 5;
  }
  return storable(reference::opaque(picture));
}

class Tensors : public FilterTest {
 protected:
  /// The level that each value stands for, as item, channel, row and column.
  std::vector<double> levels_of(const TensorSettings& settings, const std::vector<Picture>& pictures,
                                const Items& items, const Placement& placement) {
    std::list<DeviceFrame> kept;
    std::vector<Frame> frames;
    for (const Picture& picture : pictures)
      frames.push_back(kept.emplace_back(*engine, picture, placement).frame());
    const int bytes = static_cast<int>(settings.item_bytes() * items.size());
    const DeviceFrame target(*engine, "GRAY8", {bytes, 1}, {.alignment = 4, .extra_offset = 0});
    TensorMaker maker(*engine, settings);
    maker.stage(frames, items);
    maker.run(target.frame().buffer, true);
    const std::vector<int> read = target.read().components[0].values;
    const std::vector<std::uint8_t> raw(read.begin(), read.end());

    const int channels = settings.channel_count(), area = settings.width * settings.height;
    std::vector<double> levels(raw.size() / settings.value_bytes);
    for (int i = 0; i < std::ssize(levels); ++i) {
      const int c = i / area % channels;
      const std::size_t place =
          settings.is_planar ? i : (i / area / channels * area + i % area) * channels + c;
      float single = 0;
      std::uint16_t half = 0;
      if (settings.value_bytes == 4) std::memcpy(&single, &raw[place * 4], 4);
      if (settings.value_bytes == 2) std::memcpy(&half, &raw[place * 2], 2);
      const double value = single + half_to_double(half);
      levels[i] =
          settings.value_bytes == 1 ? raw[place] : (value * settings.deviation[c] + settings.mean[c]) * 255;
    }
    return levels;
  }

  void expect_batch(const TensorSettings& settings, const std::vector<Picture>& pictures, const Items& items,
                    const Placement& placement = {}) {
    const std::vector<double> got = levels_of(settings, pictures, items, placement);
    auto next = got.begin();
    for (const auto& [frame, part] : items) {
      const Picture want =
          scale_exactly(crop(pictures[frame], {part.x, part.y, part.width, part.height}),
                        settings.channel_count() == 1 ? "GRAY8" : "RGB",
                        {.size = {settings.width, settings.height},
                         .fit = settings.fit == Fit::Pad ? reference::Fit::pad : reference::Fit::stretch,
                         .fill_color = 0xff727272});
      double worst = 0;
      for (int c = 0; c < settings.channel_count(); ++c) {
        for (const int level : want.components[settings.channels == TensorChannels::Bgr ? 2 - c : c].values)
          worst = std::max(worst, std::abs(*next++ - level));
      }
      // A level from exact, and the reference is rounded.
      EXPECT_LE(worst, 1.5) << pictures[frame] << " at " << part.x << " into " << settings.width << " of "
                            << settings.value_bytes << " bytes";
    }
  }
};

TEST_P(Tensors, FramesOfAnyFormatsAndSizesMakeOneBatch) {
  std::vector<Picture> pictures;
  Items items;
  for (const char* format :
       {"NV12", "I420", "YUY2", "RGB", "BGRx", "RGBA", "GRAY8", "GRAY16_LE", "P010_10LE", "RGBP"}) {
    const int number = static_cast<int>(pictures.size());
    pictures.push_back(dull_noise(format, 20 + 22 * number, 120 - 10 * number, number));
    items.push_back({number, {0, 0, pictures.back().width, pictures.back().height}});
  }
  for (const Fit fit : {Fit::Stretch, Fit::Pad})
    expect_batch({.width = 48, .height = 40, .fit = fit}, pictures, items);
}

TEST_P(Tensors, EveryLayoutAndTypeHoldsTheSameLevels) {
  for (const int bytes : {1, 2, 4}) {
    for (const bool is_planar : {true, false}) {
      for (const TensorChannels channels : {TensorChannels::Rgb, TensorChannels::Bgr, TensorChannels::Gray}) {
        for (const auto& [width, part] :
             {std::pair(24, Rectangle{0, 0, 90, 50}), {37, {0, 0, 90, 50}}, {24, {10, 4, 16, 40}}}) {
          expect_batch({.width = width,
                        .height = 19,
                        .mean = {0.485, 0.456, 0.406},
                        .deviation = {0.229, 0.224, 0.225},
                        .channels = channels,
                        .is_planar = is_planar,
                        .value_bytes = bytes},
                       {dull_noise("NV12", 90, 50)}, {{0, {0, 0, 90, 50}}, {0, part}});
        }
      }
    }
  }
}

TEST_P(Tensors, ABoxIsScaledAsIfItHadBeenCutOut) {
  Items items;
  for (int i = 0; i < 40; ++i)
    items.push_back({i / 20, {i * 7 % 50, i * 3 % 31, 1 + i * 11 % 70, 1 + i * 5 % 29}});
  expect_batch({.width = 16, .height = 12}, {noise("RGB", 120, 60), noise("GRAY8", 121, 61)}, items,
               kUnaligned);
}

TEST_P(Tensors, BoxesOfManyFramesOfAnyFormat) {
  std::vector<Picture> pictures;
  Items items;
  for (int i = 0; i < 35; ++i) {
    const std::array formats = {"NV12", "I420", "YUY2", "Y444", "NV21", "BGRx", "RGBP", "GRAY8", "RGB16"};
    pictures.push_back(dull_noise(formats[i % formats.size()], 200 - i, 31 + i, i));
    items.push_back({i, {2 * i, i % 4 * 2, 200 - 5 * i - i / 2, 24}});
  }
  for (const Fit fit : {Fit::Stretch, Fit::Pad})
    expect_batch({.width = 33, .height = 35, .fit = fit}, pictures, items);
}

TEST_P(Tensors, EachKernel) {
  expect_batch({.width = 12, .height = 9}, {dull_noise("NV12", 40, 14)}, {{0, {0, 0, 40, 14}}}, kTight);
  for (const int width : {12, 13}) {
    expect_batch({.width = width, .height = 9, .fit = Fit::Pad, .value_bytes = width == 12 ? 4 : 2},
                 {dull_noise("NV12", 40, 14), noise("RGB", 7, 9)}, {{0, {0, 0, 40, 14}}, {1, {1, 2, 5, 7}}},
                 kTight);
  }
}

RUN_ON_EACH_TARGET(Tensors);

}  // namespace
}  // namespace gpufilters::test
