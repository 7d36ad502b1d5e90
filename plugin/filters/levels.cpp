#include "filters/levels.hpp"

#include <cmath>

namespace gpufilters {
namespace {

int fixed(double value, int bits) { return static_cast<int>(std::lround(std::ldexp(value, bits))); }

Ends own_ends(const FrameInfo& frame) {
  const Coding& coding = frame.format->coding;
  return frame.color.full_range ? Ends{0, coding.largest()}
                                : Ends{16 << (coding.bits - 8), 235 << (coding.bits - 8)};
}

kernel::LevelRange range_of(const FrameInfo& frame) {
  const Ends own = own_ends(frame);
  const int shift = kernel::DEEP_INPUT_BITS - frame.format->coding.bits;
  return {own.black << shift, (own.white - own.black) << shift};
}

unsigned pixels_of(const FrameInfo& frame) { return static_cast<unsigned>(frame.width * frame.height); }

/// Luma of the samples as they are stored, whatever their range.
LevelSource stored_luma(FrameInfo frame) {
  frame.color.full_range = true;
  return levels_of(frame, Weights::Luma);
}

bool has_luma_plane(const Format& format) {
  return !format.is_deep() && !format.is_rgb() && format.arrangement <= Arrangement::SemiPlanar;
}

/// The first plane, as a gray frame.
Frame luma_plane(const Frame& frame) {
  FrameInfo plane = frame.info;
  plane.format = &format_named("GRAY8");
  return {frame.buffer, plane};
}

FrameInfo levels_info(const FrameInfo& frame) {
  return FrameInfo::packed(format_named("GRAY8"), round_up(frame.width, kernel::CPU_SPAN), frame.height)
      .cropped({0, 0, frame.width, frame.height});
}

/// Whether each byte of the target comes from the same byte of the source.
bool maps_bytes(const FrameInfo& source, const FrameInfo& target) {
  const Format& format = *source.format;
  return !format.is_deep() && !needs_conversion(source, target) &&
         (format.arrangement != Arrangement::Packed422 || (pixel_pairs(source) && pixel_pairs(target)));
}

/// The bytes of one plane's words that hold any of the components.
int bits_of(const Format& format, int plane, std::string_view components) {
  const std::string_view cycle = format.planes() == 1 ? format.order : format.order.substr(plane, 1);
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    if (components.find(cycle[i % cycle.size()]) != std::string_view::npos) bits |= 255U << 8 * i;
  }
  return static_cast<int>(bits);
}

}  // namespace

Ends LevelsSettings::fixed_ends(const FrameInfo& frame) const {
  const Ends own = own_ends(frame);
  if (method != LevelsMethod::Manual) return own;
  return {ends.black < 0 ? own.black : ends.black, ends.white < 0 ? own.white : ends.white};
}

Levels::Levels(Engine& engine)
    : engine_(engine),
      shape_curve_(engine),
      shape_equalizer_(engine),
      map_bytes_(engine),
      count_deep_(engine),
      map_deep_(engine),
      equalize_deep_(engine),
      counter_(engine),
      tile_equalizer_(engine) {}

Needs Levels::needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
  return {.treatment = Treatment::InPlace,
          .fields = FieldUse::Together,
          .state_bytes = sizeof(kernel::Ends),
          .keeps_state = settings.finds_ends(*input.format)};
}

void Levels::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                     const Settings& settings) {
  const Format& format = *input.format;
  const bool stays_in_planes = has_luma_plane(format) && !needs_conversion(input, output);
  if ((!stays_in_planes || format.has('A')) && !format.is_deep() && !gray_) gray_.emplace(engine_);
  if (format.is_deep()) count_deep_.build();
  if (format.is_deep()) equalize_deep_.build();
  if (!stays_in_planes) map_deep_.build();

  readback_.reserve(workspace);
  workspace.take(curve_, sizeof(int) << format.coding.bits);
  workspace.take(equalizer_, sizeof(int) * kernel::BINS);
  if (format.is_deep()) workspace.take(deep_totals_, Counter::kTotalsBytes);
  if (settings.method == LevelsMethod::Clahe) tile_equalizer_.reserve(workspace, settings.tiles);
  if (!settings.equalizes() || stays_in_planes) return;
  const std::size_t plane_bytes = levels_info(input).planes[0].stride * input.height;
  workspace.take(levels_before_, plane_bytes, Workspace::Contents::Zeros);
  if (!format.is_deep()) workspace.take(levels_after_, plane_bytes, Workspace::Contents::Zeros);
}

void Levels::run(const Job& job, const Settings& settings) {
  const Frame& source = job.source;
  const Frame& target = job.target.value();
  if (settings.finds_ends(*source.info.format) || !settings.equalizes()) shape_curve(job, settings);
  if (settings.equalizes()) return equalize(source, target, settings);
  if (!maps_bytes(source.info, target.info)) return map_deep(source, target, true, false);
  for (int plane = 0; plane < source.info.format->planes(); ++plane)
    map_plane(source, target, plane, *curve_);
}

std::function<Ends()> Levels::fetch_ends() {
  return [&ends = readback_.fetch(shape_curve_.queue(), *latest_ends_)] {
    const auto whole = [](int end) { return (end + (1 << (kernel::END_BITS - 1))) >> kernel::END_BITS; };
    return Ends{whole(ends.black), whole(ends.white)};
  };
}

void Levels::shape_curve(const Job& job, const Settings& settings) {
  const Frame& source = job.source;
  const FrameInfo& frame = source.info;
  const Ends given = settings.fixed_ends(frame);
  const int clip = fixed(settings.clip * 1e6, 0);
  const kernel::Curve curve{
      .is_counted = settings.method == LevelsMethod::Manual ? 0 : 1,
      .given = {given.black << kernel::END_BITS, given.white << kernel::END_BITS},
      .pixels = pixels_of(frame),
      .clipped = static_cast<unsigned>(std::int64_t{pixels_of(frame)} * clip / 100000000),
      .skips_zero = frame.format->is_gray() && frame.format->is_deep() ? 1 : 0,
      .clip = clip,
      .smoothing = job.state != nullptr ? fixed(settings.smoothing, kernel::SMOOTHING_BITS) : 0,
      .exponent = fixed(settings.equalizes() ? 1 : 1 / settings.gamma, kernel::EXPONENT_BITS),
      .bits = frame.format->coding.bits,
      .range = range_of(frame)};
  const LevelSource luma = stored_luma(frame);
  if (curve.is_counted != 0 && frame.format->is_deep()) {
    count_deep_->queue().clear(*deep_totals_, Counter::kTotalsBytes);
    for (const bool is_second : {false, true}) {
      count_deep_->filling_device(frame.height, 256,
                                  {.source = source.buffer,
                                   .from = luma.layout,
                                   .weighing = luma.weighing,
                                   .curve = curve,
                                   .is_second = is_second,
                                   .totals = *deep_totals_});
    }
  } else if (curve.is_counted != 0) {
    counter_.run(source.buffer, luma);
  }
  latest_ends_ = job.next_state;
  shape_curve_.in_groups({1 << (curve.bits - 8), 1}, kernel::BINS,
                         {.totals = frame.format->is_deep() ? *deep_totals_ : counter_.totals(),
                          .curve = curve,
                          .before = job.state,
                          .used = job.next_state,
                          .table = *curve_});
}

void Levels::equalize(const Frame& source, const Frame& target, const Settings& settings) {
  const Format& format = *source.info.format;
  if (has_luma_plane(format) && !needs_conversion(source.info, target.info)) {
    equalize_plane(luma_plane(source), luma_plane(target), settings);
    for (int plane = 1; plane < format.planes(); ++plane) map_plane(source, target, plane, *curve_);
    return;
  }
  const Frame before{*levels_before_, levels_info(source.info)};
  if (format.is_deep()) return equalize_deep(source, before, target, settings);
  gray_->run(source, before, {});
  equalize_plane(before, {*levels_after_, before.info}, settings);
  map_deep(source, target, false, true);
}

void Levels::equalize_deep(const Frame& source, const Frame& levels, const Frame& target,
                           const Settings& settings) {
  map_deep(source, levels, true, false);
  const bool in_tiles = settings.method == LevelsMethod::Clahe;
  kernel::ClaheTiles tiling{};
  tiling.tiles = 1;
  if (in_tiles) {
    tiling = tile_equalizer_.shape(levels, settings.tiles, settings.clip_limit, true);
  } else {
    shape_equalizer(levels, true);
  }
  const auto matrix_to = [&](const SampleScale& to) {
    return with_fraction(deep_matrix(source.info.sample_scale(), to), kernel::DEEP_INPUT_BITS);
  };
  equalize_deep_->over_deep_spans(target.info, {.source = source.buffer,
                                                .from = layout_of(source.info),
                                                .table = *curve_,
                                                .to_luma = matrix_to({{ColorModel::Gray}, 16}),
                                                .tiling = tiling,
                                                .curves = in_tiles ? tile_equalizer_.curves() : *equalizer_,
                                                .range = range_of(source.info),
                                                .matrix = matrix_to(target.info.sample_scale()),
                                                .target = target.buffer,
                                                .to = layout_of(target.info)});
}

void Levels::equalize_plane(const Frame& source, const Frame& target, const Settings& settings) {
  if (settings.method == LevelsMethod::Clahe)
    return tile_equalizer_.run(source, target, settings.tiles, settings.clip_limit);
  shape_equalizer(source, false);
  map_plane(source, target, 0, *equalizer_);
}

void Levels::shape_equalizer(const Frame& source, bool is_fine) {
  counter_.run(source.buffer, levels_of(source.info, Weights::Luma));
  shape_equalizer_.in_groups({1, 1}, kernel::BINS,
                             {.totals = counter_.totals(),
                              .pixels = pixels_of(source.info),
                              .is_limited = !source.info.color.full_range,
                              .is_fine = is_fine,
                              .table = *equalizer_});
}

void Levels::map_plane(const Frame& source, const Frame& target, int plane, const Buffer& table) {
  const Format& format = *source.info.format;
  const kernel::ByteMapping mapping{.mapped_bits = bits_of(format, plane, "RGBY"),
                                    .forced_bits = bits_of(format, plane, "x")};
  if (mapping.mapped_bits == 0 && &source.buffer == &target.buffer) return;
  const kernel::SampleGrid to = words_of(target.info, plane);
  map_bytes_.across({spans(to.width), divide_up(to.height, kernel::MAPPED_ROWS)}, {16, 16},
                    {.source = source.buffer,
                     .from = words_of(source.info, plane),
                     .table = table,
                     .mapping = mapping,
                     .target = target.buffer,
                     .to = to});
}

void Levels::map_deep(const Frame& source, const Frame& target, bool has_curve, bool has_planes) {
  const kernel::DeepMatrix matrix = deep_matrix(source.info.sample_scale(), target.info.sample_scale());
  map_deep_->over_deep_spans(target.info,
                             {.source = source.buffer,
                              .from = layout_of(source.info),
                              .has_curve = has_curve,
                              .table = *curve_,
                              .has_planes = has_planes,
                              .before = has_planes ? levels_before_.get() : nullptr,
                              .after = levels_after_.get(),
                              .pitch = static_cast<int>(levels_info(source.info).planes[0].stride),
                              .range = range_of(source.info),
                              .matrix = with_fraction(matrix, kernel::DEEP_INPUT_BITS),
                              .target = target.buffer,
                              .to = layout_of(target.info)});
}

}  // namespace gpufilters
