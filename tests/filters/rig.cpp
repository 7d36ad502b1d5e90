#include "filters/rig.hpp"

#include <optional>
#include <sstream>

#include "filters/binarize.hpp"
#include "filters/blur.hpp"
#include "filters/canny.hpp"
#include "filters/debayer.hpp"
#include "filters/gray.hpp"
#include "filters/levels.hpp"
#include "filters/morphology.hpp"
#include "filters/prepared.hpp"
#include "filters/rotate.hpp"
#include "filters/scale.hpp"
#include "filters/warp.hpp"

namespace gpufilters::test {
namespace {

template <typename... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <typename... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

// The reference's enumerations are in the same order as the filters'.

CannySettings translate(const reference::CannySettings& from) {
  return {.low_threshold = from.low_threshold,
          .high_threshold = from.high_threshold,
          .sigma = from.sigma,
          .norm = static_cast<GradientNorm>(from.norm),
          .aperture = static_cast<Aperture>(from.aperture),
          .normalize = from.normalize,
          .auto_threshold = from.auto_threshold,
          .mode = static_cast<EdgeMode>(from.mode),
          .edge_color = from.edge_color};
}

BinarizeSettings translate(const reference::BinarizeSettings& from) {
  return {.threshold = from.threshold,
          .weights = static_cast<Weights>(from.weights),
          .invert = from.invert,
          .method = static_cast<ThresholdMethod>(from.method),
          .block_size = from.block_size,
          .offset = from.offset,
          .skip_transparent = from.skip_transparent};
}

RotateSettings translate(const reference::RotateSettings& from, Sampling sampling) {
  return {.angle = from.angle,
          .interpolation = static_cast<Interpolation>(from.interpolation),
          .canvas = static_cast<Canvas>(from.canvas),
          .border = static_cast<Border>(from.border),
          .fill_color = from.fill_color,
          .center_x = from.center_x,
          .center_y = from.center_y,
          .sampling = sampling};
}

ScaleSettings translate(const reference::ScaleSettings& from) {
  return {.method = static_cast<ScaleMethod>(from.method),
          .antialias = from.antialias,
          .fit = static_cast<Fit>(from.fit),
          .fill_color = from.fill_color};
}

LevelsSettings translate(const reference::LevelsSettings& from) {
  return {.method = static_cast<LevelsMethod>(from.method),
          .ends = {from.black, from.white},
          .clip = from.clip,
          .gamma = from.gamma,
          .clip_limit = from.clip_limit,
          .tiles = from.tiles};
}

DebayerSettings translate(const reference::DebayerSettings& from) {
  return {static_cast<DebayerMethod>(from.method), from.black_level, from.red_gain, from.blue_gain};
}

BlurSettings translate(const reference::BlurSettings& from) {
  BlurSettings settings{static_cast<BlurMethod>(from.method), from.sigma, from.size, from.amount,
                        static_cast<Where>(from.where)};
  for (const auto& [x, y, width, height] : from.regions) settings.regions.push_back({x, y, width, height});
  return settings;
}

MorphologySettings translate(const reference::MorphologySettings& from) {
  return {static_cast<Operation>(from.operation), static_cast<WindowShape>(from.shape), from.size};
}

WarpSettings translate(const Warped& step) {
  const reference::WarpSettings& from = step.settings;
  return {{from.corners, from.matrix, from.size.width, from.size.height,
           from.is_fisheye ? LensModel::Fisheye : LensModel::Pinhole, from.camera, from.distortion, from.zoom,
           from.skew},
          {static_cast<Interpolation>(from.sampling.interpolation), static_cast<Border>(from.sampling.border),
           from.sampling.fill_color, step.through_image ? Sampling::Image : Sampling::Buffer}};
}

Frame sited(Frame frame, reference::Siting siting) {
  frame.info.color.chroma_on_left = siting.on_left;
  frame.info.color.chroma_on_top = siting.on_top;
  return frame;
}

HistogramSettings translate(const reference::HistogramSettings& from) {
  return {.channels = static_cast<Channels>(from.channels),
          .region = {from.region.x, from.region.y, from.region.width, from.region.height},
          .skip_transparent = from.skip_transparent};
}

const reference::RotateSettings* rotation_in(const Step& step) {
  const auto* sampled = std::get_if<ThroughImage>(&step);
  return sampled != nullptr ? &sampled->settings : std::get_if<reference::RotateSettings>(&step);
}

/// A filter that only moves samples moves `x` bytes too, and so does a blur where it leaves pixels alone.
Fillers fillers_after(const Step& step, const Picture& input, const Encoding& to) {
  if (input.encoding != to) return {};
  const auto* rotation = rotation_in(step);
  const auto* scaling = std::get_if<reference::ScaleSettings>(&step);
  const auto* blur = std::get_if<reference::BlurSettings>(&step);
  const bool moves = (scaling != nullptr && scaling->size == input.size()) ||
                     std::holds_alternative<reference::Direction>(step) ||
                     (rotation && equal_flip(*rotation)) ||
                     (blur != nullptr && Blur::changes_nothing(translate(*blur)));
  if (moves) return kSourceFillers;
  return blur != nullptr && blur->where != reference::Where::everywhere ? Fillers{255, kSourceFiller}
                                                                        : Fillers{};
}

template <typename... Fields>
std::string spell(const char* name, const Fields&... fields) {
  std::ostringstream text;
  text.precision(17);
  const auto number = [](auto field) {
    if constexpr (std::is_enum_v<decltype(field)>) {
      return static_cast<int>(field);
    } else {
      return field;
    }
  };
  const char* separator = "{";
  ((text << std::exchange(separator, ", ") << number(fields)), ...);
  return name + text.str() + "}";
}

/// A filter that is made when it is first used.
template <typename Filter>
class Lazy {
 public:
  Filter& operator*() { return filter_.value().filter; }

  Prepared<Filter>& prepared(Engine& engine, const FrameInfo& input, const FrameInfo& output,
                             const typename Filter::Settings& settings) {
    if (!filter_) filter_.emplace(engine);
    const auto without_placement = [](const FrameInfo& frame) {
      return frame.relaid(*frame.format, frame.width, frame.height);
    };
    filter_->prepare(without_placement(input), without_placement(output), settings);
    return *filter_;
  }

  void run(Engine& engine, const Frame& source, const Frame& target,
           const typename Filter::Settings& settings) {
    prepared(engine, source.info, target.info, settings).run(source, target, settings);
  }

 private:
  std::optional<Prepared<Filter>> filter_;
};

}  // namespace

std::string to_string(const Step& step) {
  if (const auto* s = rotation_in(step)) {
    return spell(std::holds_alternative<ThroughImage>(step) ? "ThroughImage" : "RotateSettings", s->angle,
                 s->interpolation, s->canvas, s->border, s->fill_color, s->center_x, s->center_y,
                 s->pixel_aspect, s->chroma_on_left, s->chroma_on_top);
  }
  if (const auto* s = std::get_if<reference::CannySettings>(&step)) {
    return spell("CannySettings", s->low_threshold, s->high_threshold, s->sigma, s->norm, s->aperture,
                 s->normalize, s->mode, s->edge_color, s->auto_threshold);
  }
  if (const auto* s = std::get_if<reference::BinarizeSettings>(&step)) {
    return spell("BinarizeSettings", s->method, s->threshold, s->weights, s->invert, s->block_size, s->offset,
                 s->skip_transparent);
  }
  if (const auto* s = std::get_if<reference::ScaleSettings>(&step)) {
    return spell("ScaleSettings", s->size.width, s->size.height, s->method, s->fit, s->antialias,
                 s->fill_color, s->interlaced, s->from.on_left, s->from.on_top, s->to.on_left, s->to.on_top);
  }
  if (const auto* s = std::get_if<reference::LevelsSettings>(&step))
    return spell("LevelsSettings", s->method, s->black, s->white, s->gamma, s->clip, s->clip_limit, s->tiles);
  if (const auto* s = std::get_if<reference::DebayerSettings>(&step))
    return spell("DebayerSettings", s->method, s->black_level, s->red_gain, s->blue_gain);
  if (const auto* s = std::get_if<reference::BlurSettings>(&step))
    return spell("BlurSettings", s->method, s->size, s->sigma, s->amount, s->where, s->regions.size());
  if (const auto* s = std::get_if<reference::MorphologySettings>(&step))
    return spell("MorphologySettings", s->operation, s->shape, s->size);
  if (const auto* warped = std::get_if<Warped>(&step)) {
    const auto& s = warped->settings;
    const auto list = testing::PrintToString<std::vector<double>>;
    return spell("WarpSettings", list(s.corners), list(s.matrix), s.size.width, s.size.height, s.is_fisheye,
                 list(s.camera), list(s.distortion), s.zoom, s.skew, s.sampling.interpolation,
                 s.sampling.border, s.sampling.fill_color, s.chroma_on_left, warped->through_image);
  }
  if (const auto* weights = std::get_if<reference::Weights>(&step)) return spell("Weights", *weights);
  return spell("Direction", std::get<reference::Direction>(step));
}

Size size_after(const Step& step, Size size) {
  if (const auto* rotation = rotation_in(step)) return rotated_size(size, *rotation);
  if (const auto* scaling = std::get_if<reference::ScaleSettings>(&step)) return scaling->size;
  if (const auto* warped = std::get_if<Warped>(&step)) return warped_size(size, warped->settings);
  const auto* direction = std::get_if<reference::Direction>(&step);
  return direction != nullptr && swaps_sides(*direction) ? Size{size.height, size.width} : size;
}

Picture expected(const Step& step, const Picture& input, const Encoding& to) {
  return std::visit(
      Overloaded{
          [&](const reference::CannySettings& settings) { return canny(input, to, settings); },
          [&](reference::Weights weights) { return gray(input, to, weights); },
          [&](const reference::BinarizeSettings& settings) { return binarize(input, to, settings); },
          [&](reference::Direction direction) { return flip(input, to, direction); },
          [&](const reference::RotateSettings& settings) { return rotate(input, to, settings); },
          [&](const reference::ScaleSettings& settings) { return scale(input, to, settings); },
          [&](const reference::LevelsSettings& settings) { return levels(input, to, settings); },
          [&](const reference::DebayerSettings& settings) { return debayer(input, to, settings); },
          [&](const reference::BlurSettings& settings) { return blur(input, to, settings); },
          [&](const reference::MorphologySettings& settings) { return morphology(input, to, settings); },
          [&](const Warped& warped) { return warp(input, to, warped.settings); },
          [&](const ThroughImage& sampled) {
            // The nearest sample is another one when a position is off by a hair, so it has no tolerance.
            const bool is_nearest = sampled.settings.interpolation == reference::Interpolation::nearest;
            return (is_nearest ? reference::rotate : reference::rotate_exactly)(input, to, sampled.settings);
          }},
      step);
}

std::uint32_t checksum(const Picture& picture) {
  std::uint32_t sum = 0;
  for (const reference::Plane& plane : picture.components) {
    for (const int value : plane.values) sum = sum * 31 + value;
  }
  return sum;
}

struct Rig::Filters {
  Lazy<Canny> canny;
  Lazy<Gray> gray;
  Lazy<Binarize> binarize;
  Lazy<Flip> flip;
  Lazy<Rotate> rotate;
  Lazy<Histogram> histogram;
  Lazy<Scale> scale;
  Lazy<Levels> levels;
  Lazy<Debayer> debayer;
  Lazy<Blur> blur;
  Lazy<Warp> warp;
  Lazy<Morphology> morphology;
};

Rig::Rig(Engine& engine) : engine_(engine), filters_(std::make_unique<Filters>()) {}

Rig::~Rig() { engine_.quiesce(); }

void Rig::submit(const Step& step, const DeviceFrame& source, const DeviceFrame& target) {
  Frame from = source.frame();
  const Frame to = target.frame();
  const auto rotate = [&](const reference::RotateSettings& settings, Sampling sampling) {
    from.info.pixel_aspect = {static_cast<int>(settings.pixel_aspect * 16), 16};
    from.info.color.chroma_on_left = settings.chroma_on_left;
    from.info.color.chroma_on_top = settings.chroma_on_top;
    const Geometry output = Rotation::of(from.info.geometry(), translate(settings, sampling)).output;
    ASSERT_EQ(std::pair(output.width, output.height), std::pair(to.info.width, to.info.height));
    filters_->rotate.run(engine_, from, to, translate(settings, sampling));
  };
  std::visit(
      Overloaded{[&](const reference::CannySettings& settings) {
                   filters_->canny.run(engine_, from, to, translate(settings));
                 },
                 [&](reference::Weights weights) {
                   filters_->gray.run(engine_, from, to, {static_cast<Weights>(weights)});
                 },
                 [&](const reference::BinarizeSettings& settings) {
                   filters_->binarize.run(engine_, from, to, translate(settings));
                 },
                 [&](reference::Direction direction) {
                   filters_->flip.run(engine_, from, to, {static_cast<Direction>(direction)});
                 },
                 [&](const reference::RotateSettings& settings) { rotate(settings, Sampling::Buffer); },
                 [&](const reference::ScaleSettings& settings) {
                   Frame into = to;
                   if (settings.interlaced && std::min(from.info.height, to.info.height) > 1)
                     from.info.scan = into.info.scan = Scan::Interlaced;
                   filters_->scale.run(engine_, sited(from, settings.from), sited(into, settings.to),
                                       translate(settings));
                 },
                 [&](const reference::LevelsSettings& settings) {
                   filters_->levels.run(engine_, from, to, translate(settings));
                 },
                 [&](const reference::DebayerSettings& settings) {
                   filters_->debayer.run(engine_, from, to, translate(settings));
                 },
                 [&](const reference::BlurSettings& settings) {
                   filters_->blur.run(engine_, from, to, translate(settings));
                 },
                 [&](const reference::MorphologySettings& settings) {
                   filters_->morphology.run(engine_, from, to, translate(settings));
                 },
                 [&](const Warped& warped) {
                   filters_->warp.run(engine_, sited(from, {warped.settings.chroma_on_left}), to,
                                      translate(warped));
                 },
                 [&](const ThroughImage& sampled) { rotate(sampled.settings, Sampling::Image); }},
      step);
}

Picture Rig::run(const Step& step, const Picture& input, const Encoding& to, const Placement& from,
                 const Placement& into) {
  const DeviceFrame source(engine_, input, from);
  const DeviceFrame target(engine_, to, size_after(step, input.size()), into);
  submit(step, source, target);
  EXPECT_EQ(difference(source.read(kSourceFillers), input), "") << "The source has changed.";
  return target.read(fillers_after(step, input, to));
}

std::vector<reference::Bins> Rig::count(const reference::HistogramSettings& settings, const Picture& input,
                                        const Placement& from) {
  const DeviceFrame source(engine_, input, from);
  auto& histogram =
      filters_->histogram.prepared(engine_, source.frame().info, source.frame().info, translate(settings));
  histogram.run({source.frame(), std::nullopt}, translate(settings));
  const Histogram::Bins& all = histogram.filter.fetch_bins();
  EXPECT_EQ(difference(source.read(kSourceFillers), input), "") << "The source has changed.";

  std::vector<reference::Bins> channels(settings.channels == reference::Channels::luma ? 1 : 3);
  for (std::size_t c = 0; c < channels.size(); ++c) std::copy_n(&all[256 * c], 256, channels[c].begin());
  return channels;
}

Picture Rig::chart(const HistogramSettings& settings, const Picture& input, const Encoding& to,
                   const Placement& placement) {
  const DeviceFrame source(engine_, input, placement);
  const DeviceFrame target(engine_, to, input.size(), placement);
  filters_->histogram.run(engine_, source.frame(), target.frame(), settings);
  EXPECT_EQ(difference(source.read(kSourceFillers), input), "") << "The source has changed.";
  return target.read();
}

Picture Rig::chart_in_place(const HistogramSettings& settings, const Picture& input) {
  const DeviceFrame frame(engine_, input, {});
  filters_->histogram.run(engine_, frame.frame(), frame.frame(), settings);
  return frame.read();
}

reference::Thresholds Rig::picked_thresholds(const reference::CannySettings& settings) {
  const kernel::Thresholds& magnitudes = (*filters_->canny).fetch_thresholds();
  engine_.queue().finish();
  const GradientThresholds thresholds = from_magnitudes(magnitudes, translate(settings));
  return {thresholds.low, thresholds.high};
}

int Rig::picked_threshold() {
  const int& threshold = (*filters_->binarize).fetch_threshold();
  engine_.queue().finish();
  return threshold;
}

std::pair<int, int> Rig::found_ends() {
  const std::function<Ends()> ends = (*filters_->levels).fetch_ends();
  engine_.queue().finish();
  return {ends().black, ends().white};
}

void FilterTest::SetUp() {
  TargetTest::SetUp();
  if (engine) rig = std::make_unique<Rig>(*engine);
}

void FilterTest::check(const Step& step, const Picture& input, const Encoding& to, const Placement& from,
                       const Placement& into) {
  if (HasFailure()) return;
  SCOPED_TRACE(testing::Message() << to_string(step) << " on " << input << " at " << from << " to "
                                  << to_string(to) << " at " << into);
  const auto* sampled = std::get_if<ThroughImage>(&step);
  const Picture got = rig->run(step, input, to, from, into);
  const Picture want = expected(step, input, to);
  if (std::holds_alternative<Warped>(step) ||
      (sampled != nullptr && !equal_flip(sampled->settings) &&
       sampled->settings.interpolation != reference::Interpolation::nearest)) {
    EXPECT_EQ(difference(times_alpha(got), times_alpha(want), tolerance_for(*to.format, 2)), "");
  } else {
    EXPECT_EQ(difference(got, want), "");
  }

  if (const auto* settings = std::get_if<reference::BinarizeSettings>(&step);
      settings != nullptr && translate(*settings).picks_threshold()) {
    EXPECT_EQ(rig->picked_threshold(), binarize_threshold(input, *settings));
  }
  if (const auto* settings = std::get_if<reference::LevelsSettings>(&step);
      settings != nullptr && settings->method == reference::LevelsMethod::stretch) {
    EXPECT_EQ(rig->found_ends(), ends_of(input, *settings));
  }
}

void FilterTest::check_counts(const reference::HistogramSettings& settings, const Picture& input,
                              const Placement& from) {
  if (HasFailure()) return;
  const reference::Rectangle& region = settings.region;
  SCOPED_TRACE(testing::Message() << spell("HistogramSettings", settings.channels, region.x, region.y,
                                           region.width, region.height, settings.skip_transparent)
                                  << " on " << input << " at " << from);
  const std::vector<reference::Bins> got = rig->count(settings, input, from);
  const reference::Histogram want = histogram(input, settings);
  for (std::size_t c = 0; c < got.size(); ++c) {
    for (std::size_t level = 0; level < 256; ++level) {
      ASSERT_EQ(got[c][level], want.channels.at(c).bins[level]) << want.channels[c].name << " at " << level;
    }
  }
}

}  // namespace gpufilters::test
