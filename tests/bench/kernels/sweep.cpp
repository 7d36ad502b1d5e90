// Looks for cliffs: cases that take far longer than a neighbour which does as much work.
#include "families.hpp"
#include "filters/binarize.hpp"
#include "filters/blur.hpp"
#include "filters/canny.hpp"
#include "filters/debayer.hpp"
#include "filters/gray.hpp"
#include "filters/histogram.hpp"
#include "filters/levels.hpp"
#include "filters/morphology.hpp"
#include "filters/rotate.hpp"
#include "filters/scale.hpp"
#include "filters/warp.hpp"
#include "kernels/filter.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;

constexpr double kCliff = 2;
constexpr double kOddWidth = 1.3;

struct Setting {
  std::string name;
  decltype(Workload::make) make;
  std::string like{};  ///< The nearest setting.
  double zoom = 1;     ///< Of the output. Below 0, it is turned.
};

std::vector<Setting> settings() {
  using enum ThresholdMethod;
  const WarpShape keystone{.corners = keystone_for(k1080p).corners};
  const WarpShape lens{.camera = lens_for(k1080p).camera, .distortion = lens_for(k1080p).distortion};
  return {
      {"gray", filter<Gray>()},
      {"gray-bt709", filter<Gray>({Weights::Bt709}), "gray"},
      {"binarize", filter<Binarize>(), "gray"},
      {"otsu", filter<Binarize>({.method = Otsu})},
      {"triangle", filter<Binarize>({.method = Triangle}), "otsu"},
      {"adaptive", filter<Binarize>({.method = Adaptive})},
      {"adaptive-255", filter<Binarize>({.method = Adaptive, .block_size = 255}), "adaptive"},
      {"canny", filter<Canny>()},
      {"canny-sigma-1.4", filter<Canny>({.sigma = 1.4}), "canny"},
      {"canny-l1", filter<Canny>({.norm = GradientNorm::L1}), "canny"},
      {"canny-auto", filter<Canny>({.auto_threshold = true}), "canny-sigma-1.4"},
      {"canny-overlay", filter<Canny>({.mode = EdgeMode::Overlay}), "canny"},
      {"mirror", filter<Flip>()},
      {"upside-down", filter<Flip>({Direction::Vertical}), "mirror"},
      {"turn", filter<Flip>({Direction::Clockwise}), "", -1},
      {"rotate", filter<Rotate>({.angle = 30})},
      {"rotate-mirror", filter<Rotate>({.angle = 30, .border = Border::Mirror}), "rotate"},
      {"rotate-wrap", filter<Rotate>({.angle = 30, .border = Border::Wrap}), "rotate"},
      {"rotate-nearest", filter<Rotate>({.angle = 30, .interpolation = Interpolation::Nearest}), "rotate"},
      {"perspective", filter<Warp>({keystone, {}}), "rotate"},
      {"lens", filter<Warp>({lens, {}}), "perspective"},
      {"histogram", filter<Histogram>()},
      {"histogram-yuv", filter<Histogram>({.channels = Channels::Yuv}), "histogram"},
      {"halve", filter<Scale>({.fit = Fit::Stretch}), "", 0.5},
      {"halve-nearest", filter<Scale>({.method = ScaleMethod::Nearest, .fit = Fit::Stretch}), "halve", 0.5},
      {"halve-lanczos", filter<Scale>({.method = ScaleMethod::Lanczos, .fit = Fit::Stretch}), "", 0.5},
      {"stretch", filter<Levels>()},
      {"equalize", filter<Levels>({.method = LevelsMethod::Equalize}), "stretch"},
      {"clahe", filter<Levels>({.method = LevelsMethod::Clahe})},
      {"gaussian", filter<Blur>()},
      {"box", filter<Blur>({.method = BlurMethod::Box})},
      {"median", filter<Blur>({.method = BlurMethod::Median})},
      {"pixelate", filter<Blur>({.method = BlurMethod::Pixelate, .size = 16}), "box"},
      {"dilate", filter<Morphology>()},
      {"erode", filter<Morphology>({.operation = Operation::Erode}), "dilate"},
      {"debayer", filter<Debayer>()}};
}

/// Each with one that has no fewer samples, and none less deep.
using Formats = std::vector<std::pair<std::string, std::string>>;

Formats formats_for(const Setting& setting) {
  if (setting.name == "debayer") return {{"rggb-RGBA", ""}, {"rggb-RGB", "rggb-RGBA"}, {"rggb12le-RGBA", ""}};
  return {{"RGBA", ""},     {"RGB", "RGBA"},   {"NV12", "RGBA"},  {"I420", "NV12"},
          {"YUY2", "RGBA"}, {"GRAY8", "NV12"}, {"P010_10LE", ""}, {"GRAY16_LE", "P010_10LE"}};
}

/// A part of a frame, 1080 rows high.
struct Placement {
  std::string name;
  int width;
  int crop;  ///< The columns and rows that are cut off before it.
  std::string like;
  double goal;
};

std::vector<Placement> placements() {
  return {{"1920", 1920, 0, "", 0},
          {"1919", 1919, 0, "1920", kOddWidth},
          {"1918", 1918, 0, "1920", kCliff},
          {"1917", 1917, 0, "1918", kOddWidth},
          {"crop-4", 1920, 4, "1920", kCliff},
          {"crop-2", 1920, 2, "1920", kCliff},
          {"crop-1", 1920, 1, "1920", kCliff}};
}

/// One pair of frames, which stay in the device's cache if they fit.
Trial trial_of(const Setting& setting, const std::string& formats, const Placement& place,
               const DeviceInfo& device, Checker& checker) {
  const int margin = place.crop > 0 ? 16 : 0;
  const Job whole("gray", formats, {place.width + margin, k1080p.height + margin});
  const FrameInfo input = whole.input_info().cropped({place.crop, place.crop, place.width, k1080p.height});
  const auto zoomed = [&](int side) { return static_cast<int>(side * setting.zoom); };
  const FrameInfo output = Job("gray", formats,
                               setting.zoom < 0 ? Size{input.height, input.width}
                                                : Size{zoomed(input.width), zoomed(input.height)})
                               .output_info();

  const auto engine = std::make_shared<Engine>(open_device(device));
  const Bytes& picture = checker.input(whole);
  const std::shared_ptr<Buffer> source = engine->allocate(picture.size());
  const std::shared_ptr<Buffer> target = engine->allocate(output.end());
  engine->queue().upload(*source, std::as_bytes(std::span(picture)).data(), picture.size());
  const int launches = device.type == DeviceType::Cpu ? 1 : 40;
  const auto run = [=, launch = setting.make(*engine, input, output).launch] {
    const auto start = Clock::now();
    for (int i = 0; i < launches; ++i) {
      engine->queue().begin_batch();
      launch({*source, input}, {*target, output});
      engine->queue().end_batch();
    }
    device.type == DeviceType::Cpu ? engine->queue().finish() : spin_until_done(engine->queue());
    return microseconds_since(start) / launches;
  };
  run();
  return {[run] { return Sample{std::min({run(), run(), run(), run()})}; }};
}

}  // namespace

void add_sweep(Suite& suite, Checker& checker) {
  for (const Contender& device : suite.devices) {
    const auto name = [&](const std::string& setting, const std::string& formats, const std::string& place) {
      return "sweep/" + setting + "/" + formats + "/" + place + "/" + device.name;
    };
    for (const Setting& setting : settings()) {
      for (const auto& [formats, like] : formats_for(setting)) {
        const auto beside = [&](const std::string& ours, const std::string& what, const std::string& peer,
                                double goal) {
          suite.targets.push_back({ours + ": time / with " + what, ours, peer, Rule::Within, goal});
        };
        for (const Placement& place : placements()) {
          if (!place.like.empty() && !setting.like.empty()) continue;  // It shares its neighbour's loads.
          const std::string ours = name(setting.name, formats, place.name);
          suite.cases.push_back({ours,
                                 [=, formats = formats, &device, &checker] {
                                   return trial_of(setting, formats, place, device.info, checker);
                                 },
                                 1});
          if (!place.like.empty())
            beside(ours, place.like, name(setting.name, formats, place.like), place.goal);
        }
        const std::string ours = name(setting.name, formats, "1920");
        if (!like.empty()) beside(ours, like, name(setting.name, like, "1920"), kCliff);
        if (!setting.like.empty()) beside(ours, setting.like, name(setting.like, formats, "1920"), kCliff);
      }
    }
  }
}

}  // namespace bench
