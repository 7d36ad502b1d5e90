#include "filters/tensor.hpp"

#include <cmath>

#include "filters/common/color.hpp"
#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

/// These keep an atlas below 4 GiB, and a grid's height within its limit.
constexpr std::size_t kMostPixelsInRound = 50'000'000, kMostBandsInRound = 60'000;

/// With `resize`, sizes and places are rounded as torchvision's Resize and CenterCrop round them.
Fitting fitting_for(const Geometry& picture, const TensorSettings& settings) {
  if (settings.resize == 0) return Fitting::of(picture, {settings.width, settings.height}, settings.fit);
  const Point shape{picture.width * picture.pixel_aspect.value(), 1.0 * picture.height};
  const auto axis = [&](double side, int pixels, int wanted) {
    const double resized = std::floor(settings.resize * side / std::min(shape.x, shape.y));
    return std::pair(std::nearbyint((resized - wanted) / 2) * pixels / resized,
                     1.0 * wanted * pixels / resized);
  };
  const auto [left, width] = axis(shape.x, picture.width, settings.width);
  const auto [top, height] = axis(shape.y, picture.height, settings.height);
  return {{left, top}, {width, height}, {0, 0, settings.width, settings.height}};
}

Affine way_back(const Fitting& fitting, const Rectangle& part) {
  const Rectangle& place = fitting.picture;
  return Affine{{}, {fitting.size.x / place.width, 0}, {0, fitting.size.y / place.height}}.taking(
      {1.0 * place.x, 1.0 * place.y}, {part.x + fitting.corner.x, part.y + fitting.corner.y});
}

FrameInfo levels_for(const TensorSettings& settings) {
  return FrameInfo::packed(format_named(settings.channel_count() == 1 ? "GRAY8" : "RGB"), 1, 1);
}

SampleScale scale_for(const TensorSettings& settings) {
  return {levels_for(settings).color_space(), settings.value_bytes == 1 ? 8 : 16};
}

kernel::TensorLayout layout_for(const TensorSettings& settings, bool starts_on_16_bytes) {
  const int scale = settings.value_bytes == 1 ? 1 : 257;
  const bool has_planes = settings.is_planar || settings.channel_count() == 1;
  kernel::TensorLayout layout{};
  layout.width = settings.width;
  layout.height = settings.height;
  layout.channels = settings.channel_count();
  layout.value_bytes = settings.value_bytes;
  layout.is_planar = has_planes ? 1 : 0;
  layout.is_reversed = settings.channels == TensorChannels::Bgr ? 1 : 0;
  layout.has_wide_stores = has_planes && starts_on_16_bytes && settings.width % 4 == 0 ? 1 : 0;
  for (int c = 0; c < 3; ++c) {
    layout.fill[c] = settings.fill[c] * scale;
    layout.gain[c] = static_cast<float>(1 / (65535 * settings.deviation[c]));
    layout.offset[c] = static_cast<float>(-settings.mean[c] / settings.deviation[c]);
  }
  return layout;
}

}  // namespace

void check_tensor(const TensorSettings& settings) {
  const auto require = [](bool holds, const char* otherwise) {
    if (!holds) throw std::invalid_argument(otherwise);
  };
  constexpr int kLargestSide = 8192;
  const auto [least, most] = std::minmax(settings.width, settings.height);
  require(least >= 1 && most <= kLargestSide, "Make each side of the size 1 to 8192.");
  require(settings.resize == 0 || (settings.fit == Fit::Crop && settings.resize >= most),
          "resize goes only with the fit crop, and must be at least each side of the size.");
  require(settings.value_bytes == 1 || settings.value_bytes == 2 || settings.value_bytes == 4,
          "Give one of the three types.");
  for (int c = 0; c < 3; ++c) {
    require(std::isfinite(settings.mean[c]) && std::isnormal(settings.deviation[c]),
            "Give a finite mean, and a finite std that is not 0.");
    require(settings.fill[c] >= 0 && settings.fill[c] <= 255, "Give fill as levels, from 0 to 255.");
  }
}

TensorMaker::TensorMaker(Engine& engine, const TensorSettings& settings)
    : engine_(engine), settings_(settings), fill_tensor_(engine), cutter_(engine) {
  engine.family_kernels().fix_family(kernel::EVERY_FAMILY);
}

void TensorMaker::stage(std::span<const Frame> frames, std::span<const Item> items) {
  std::vector<FrameInfo> infos;
  std::vector<const Buffer*> buffers;
  infos.reserve(frames.size());
  for (const Frame& frame : frames) {
    PlainSource& source =
        infos.size() < sources_.size() ? sources_[infos.size()] : sources_.emplace_back(engine_);
    source.expect(frame.info, PlainSource::Aim::Cropping);
    const Frame plain = source.take(frame);
    infos.push_back(plain.info);
    buffers.push_back(&plain.buffer);
  }
  if (!planned_ || planned_->first != infos || !std::ranges::equal(planned_->second, items)) {
    planned_.reset();
    ways_back_.clear();
    rounds_used_ = 0;
    cuts_ = cutter_.takes(infos, settings_) && std::ranges::any_of(items, [&](const Item& item) {
              return item.part != Rectangle{0, 0, infos[item.frame].width, infos[item.frame].height};
            });
    cuts_ ? plan_cuts(infos, items) : plan(infos, items);
    planned_.emplace(std::move(infos), std::vector(items.begin(), items.end()));
  }
  if (cuts_) cutter_.bind(buffers);
  for (std::size_t i = 0; i < rounds_used_; ++i) rounds_[i].atlas.bind(buffers);
}

void TensorMaker::plan(std::span<const FrameInfo> frames, std::span<const Item> items) {
  const FrameInfo levels = levels_for(settings_);
  const std::size_t per_round =
      std::clamp<std::size_t>(kMostPixelsInRound / settings_.width / settings_.height, 1,
                              kMostBandsInRound / divide_up(settings_.height, kernel::TENSOR_BAND));
  for (std::size_t first = 0; first < items.size(); first += per_round) {
    Round& round = rounds_used_ < rounds_.size() ? rounds_[rounds_used_] : rounds_.emplace_back(engine_);
    ++rounds_used_;
    round.atlas.start();
    std::vector<kernel::TensorItem> entries;
    for (const auto& [frame, part] : items.subspan(first, std::min(per_round, items.size() - first))) {
      const FrameInfo input = frames[frame].cropped(part);
      Fitting fitting = fitting_for(input.geometry(), settings_);
      ways_back_.push_back(way_back(fitting, part));
      const Rectangle place =
          std::exchange(fitting.picture, {0, 0, fitting.picture.width, fitting.picture.height});
      // Chroma is scaled straight to the tensor's size. Anything else stays in its format.
      const bool is_own_kind = !input.format->is_yuv() || input.format->has('A');
      const FrameInfo kind = (is_own_kind ? input : levels)
                                 .relaid(*(is_own_kind ? input : levels).format, place.width, place.height);
      const ReadablePicture picture =
          round.atlas.add(frame, {input, kind, fitting, settings_.method, settings_.antialias});
      entries.push_back({{place.x, place.y, place.x + place.width, place.y + place.height},
                         layout_of(picture.info),
                         picture.matrix_to(scale_for(settings_))});
    }
    round.atlas.finish();
    round.items.store(round.workspace, {reinterpret_cast<const int*>(entries.data()),
                                        entries.size() * sizeof entries[0] / sizeof(int)});
    round.first = static_cast<int>(first);
    round.count = static_cast<int>(entries.size());
  }
}

void TensorMaker::plan_cuts(std::span<const FrameInfo> frames, std::span<const Item> items) {
  cutter_.start();
  int latest = -1;
  kernel::DeepMatrix matrix{};
  for (const auto& [frame, part] : items) {
    if (std::exchange(latest, frame) != frame)
      matrix = with_fraction(deep_matrix({frames[frame].color_space(), 8}, scale_for(settings_)), 16);
    const FrameInfo box = frames[frame].cropped(part);
    const Fitting fitting = fitting_for(box.geometry(), settings_);
    ways_back_.push_back(way_back(fitting, part));
    cutter_.add(frame, box, fitting, settings_.antialias, matrix);
  }
}

void TensorMaker::run(const Buffer& target, bool starts_on_16_bytes) {
  for (std::size_t i = 0; i < planned_.value().first.size(); ++i) sources_[i].run();
  if (cuts_) cutter_.run(layout_for(settings_, starts_on_16_bytes), target);
  for (std::size_t i = 0; i < rounds_used_; ++i) {
    Round& round = rounds_[i];
    round.atlas.run(round.atlas.buffer());
    fill_tensor_.across(
        {spans(settings_.width), round.count * divide_up(settings_.height, kernel::TENSOR_BAND)}, {32, 4},
        {.atlas = round.atlas.buffer(),
         .items = *round.items,
         .count = round.count,
         .first = round.first,
         .to = layout_for(settings_, starts_on_16_bytes),
         .target = target});
  }
}

}  // namespace gpufilters
