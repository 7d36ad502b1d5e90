#include "filters/scale.hpp"

#include <algorithm>
#include <bit>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

constexpr std::size_t kMostCellBytes = 32 << 20;

/// Each run of letters is scaled together. `x` is in one only if `to` has it.
std::vector<std::string> channel_runs(const Format& from, const Format& to) {
  std::vector<std::string> runs;
  for (const char letter : from.order) {
    const auto is_own = [&](const std::string& run) {
      if (from.arrangement == Arrangement::Interleaved) return to.chroma_shift_x == 0;
      return from.arrangement != Arrangement::Planar && (letter == 'Y') == (run[0] == 'Y');
    };
    if (!to.has(letter)) continue;
    if (const auto run = std::ranges::find_if(runs, is_own); run == runs.end()) {
      runs.emplace_back(1, letter);
    } else if (run->find(letter) == std::string::npos) {
      *run += letter;
    }
  }
  return runs;
}

/// The planes of a run follow one another in it.
Format staged_format_for(const Format& input, const Format& output) {
  static constexpr auto kOrders =
      std::to_array<std::string_view>({"Y", "YUV", "YVU", "RGB", "BGR", "GBR", "GBRA", "YUVA", "AYUV", "VUYA",
                                       "RGBA", "BGRA", "ARGB", "ABGR"});
  const bool keeps_chroma = input.is_yuv() && !output.is_gray();
  std::string order = input.is_rgb() || keeps_chroma ? "" : "Y";
  for (const char letter : order.empty() ? input.order : "") {
    if (letter != 'x' && order.find(letter) == std::string::npos) order += letter;
  }
  if (order == "UYV") order = "YUV";
  return {.name = "staged",
          .arrangement = Arrangement::Planar,
          .order = *std::ranges::find(kOrders, order),
          .chroma_shift_x = keeps_chroma ? output.chroma_shift_x : 0,
          .chroma_shift_y = keeps_chroma ? output.chroma_shift_y : 0,
          .coding = {.bits = 16}};
}

kernel::Interleaving interleaving_of(const FrameInfo& frame, const std::string& run) {
  const Samples first = frame.samples(run[0]);
  return {.offset = static_cast<unsigned>(first.offset),
          .stride = static_cast<unsigned>(first.stride),
          .step = first.step,
          .channel_step = run.size() > 1 ? static_cast<int>(frame.samples(run[1]).offset - first.offset) : 0};
}

void set_addresses(kernel::ScaledPlane& plane, const FrameInfo& source, const FrameInfo& picture,
                   const std::string& run) {
  const int sample_bytes = source.format->sample_bytes();
  plane.channels = static_cast<int>(run.size());
  plane.from = interleaving_of(source, run);
  plane.to = interleaving_of(picture, run);
  plane.alignment = plane.from.stride % 8 == 0 ? 8 : 4;
  plane.skew = static_cast<int>(plane.from.offset % plane.alignment);
  plane.from.offset -= plane.skew;
  plane.readable_bytes = plane.skew + (source.samples(run[0]).width - 1) * plane.from.step +
                         (plane.channels - 1) * plane.from.channel_step + sample_bytes;
}

/// The bits of a stored word that hold samples.
int sample_mask_of(const Coding& coding) {
  if (coding.bits == 8) return -1;
  const auto bits = static_cast<std::uint16_t>(coding.largest() << (coding.is_high ? 16 - coding.bits : 0));
  return static_cast<int>(std::rotl(bits, coding.is_big_endian ? 8 : 0) * 0x10001U);
}

/// Shares the planes' blocks of rows among rows of groups, and returns how many those are.
int number_groups(kernel::Scaling& scaling, int blocks_per_group) {
  int groups = 0;
  for (kernel::ScaledPlane& plane : scaling.plane) {
    plane.first_group = groups;
    groups += divide_up(plane.height, kernel::SCALE_ROWS * blocks_per_group);
  }
  return groups;
}

int blocks_of(kernel::Scaling scaling) { return number_groups(scaling, 1); }

/// The most that any plane has.
template <typename Measure>
int most(const kernel::Scaling& scaling, Measure measure) {
  int found = 0;
  for (const kernel::ScaledPlane& plane : scaling.plane) {
    if (plane.width > 0) found = std::max<int>(found, std::invoke(measure, plane));
  }
  return found;
}

bool suits_tiles(const kernel::Scaling& scaling) {
  return most(scaling, [](const auto& plane) {
           return plane.tile_width == 0 || plane.steps > kernel::MOST_GROUP_STEPS;
         }) == 0;
}

int stores_for(const kernel::ScaledPlane& plane, const Coding& coding) {
  const unsigned starts = plane.to.offset | plane.to.stride;
  if (coding.bits > 8)
    return !coding.is_big_endian && starts % 2 == 0 ? kernel::STORE_SHORTS : kernel::STORE_ANY;
  const bool tiles_on_words = plane.tile_width >= plane.width || plane.tile_width * plane.channels % 4 == 0;
  if (starts % 4 != 0 || plane.to.step != plane.channels || !tiles_on_words) return kernel::STORE_ANY;
  return plane.channels == 4 && plane.skew % 4 == 0 ? kernel::STORE_PIXELS : kernel::STORE_WORDS;
}

/// The cells of one block of rows, wherever a frame starts, and the blocks that are shrunk at once.
Extent band_of(const kernel::Scaling& scaling) {
  const int pitch =
      round_up(most(scaling, [](const auto& plane) { return plane.readable_bytes - plane.skew; }) +
                   kernel::GPU_STRIP + 4,
               kernel::CPU_STRIP);
  return {pitch, std::min(blocks_of(scaling),
                          static_cast<int>(kMostCellBytes / sizeof(int) / kernel::SCALE_ROWS / pitch))};
}

/// In samples that each `span` so many pixels.
kernel::Window window_of(const Rectangle& picture, Extent span = {}) {
  return {picture.x / span.x, picture.y / span.y, divide_up(picture.x + picture.width, span.x),
          divide_up(picture.y + picture.height, span.y)};
}

}  // namespace

Scale::Scale(Engine& engine)
    : scale_tiles_(engine),
      shrink_down_(engine),
      shrink_across_(engine),
      pick_nearest_(engine),
      fill_bars_(engine),
      convert_picture_(engine),
      scale_with_alpha_(engine),
      weighting_(engine),
      relighter_(engine),
      tables_(engine) {
  if (!scale_tiles_.has_cpu_shape()) scale_by_two_taps_.emplace(engine);
}

FrameInfo Scale::staged_info(const FrameInfo& output) const {
  FrameInfo staged = output.as_progressive()
                         .relaid(staged_format_, round_up(output.width, 16), output.height)
                         .cropped({0, 0, output.width, output.height});
  const Colorimetry& source = key_.value().input.color;
  staged.color.full_range = source.full_range;
  staged.color.matrix = source.matrix;
  staged.color.light = source.light;
  return staged;
}

Needs Scale::needs(const FrameInfo& input, const FrameInfo& output, const Settings& settings) {
  // Its tables keep the fields apart, but its conversion pairs 4:2:0's rows as in a progressive frame.
  const bool pairs_rows = output.format->chroma_shift_y != 0 &&
                          (input.color_space() != output.color_space() ||
                           input.color.light.differs_from(output.color.light) || output.wants_extra_row());
  const Geometry from = input.geometry(), to = output.geometry();
  return {.treatment = Fitting::of(from, to, settings.fit).is_identity(from, to) ? Treatment::Untouched
                                                                                 : Treatment::Redrawn,
          // With one size, another fit can make a scaling a plain conversion.
          .may_copy = input.width == output.width && input.height == output.height,
          .fields = pairs_rows ? FieldUse::Together : FieldUse::AsStored,
          .converts_light = true};
}

void Scale::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                    const Settings& settings) {
  const bool converts = needs_conversion(input, output);
  if (converts) convert_picture_.build();
  relighter_.reserve(workspace, input.color.light, output.color.light);
  staged_format_ = staged_format_for(*input.format, *output.format);
  runs_ = channel_runs(*input.format, converts ? staged_format_ : *output.format);
  if (input.format->has('A'))
    alpha_in_pixel(input, runs_).bits != 0 ? scale_with_alpha_.build() : weighting_.reserve(workspace);
  const Fitting fitting = Fitting::of(input.geometry(), output.geometry(), settings.fit);
  if (fitting.is_identity(input.geometry(), output.geometry())) return;

  const Key key{input, output, fitting, settings.method, settings.antialias};
  const bool is_new = std::exchange(key_, key) != key || !tables_.exists();
  try {
    const FrameInfo scaled = converts ? staged_info(output) : output;
    if (converts)
      workspace.take(staged_, scaled.relaid(staged_format_, round_up(output.width, 16), output.height).end(),
                     Workspace::Contents::Zeros);
    if (is_new) reserve_tables(workspace, key, scaled);
  } catch (...) {
    key_.reset();
    throw;
  }
}

void Scale::reserve_tables(Workspace& workspace, const Key& key, const FrameInfo& scaled) {
  const auto& [input, output, fitting, method, antialias] = key;
  const Coding& coding = input.format->coding;
  std::vector<int> tables;
  for (const bool by_fields : {false, true}) {
    if (input.scan == (by_fields ? Scan::Progressive : Scan::Interlaced)) continue;
    const auto plane_of = [&](bool is_chroma) {
      return PlaneScaling{key.input, scaled, key.fitting, is_chroma, by_fields, key.method, key.antialias};
    };
    auto& [scaling, row_pairs, pickings] = recipes_[by_fields ? 1 : 0];
    pickings.clear();
    if (method == ScaleMethod::Nearest && scaled.format == input.format) {
      for (const ComponentGrid& each : grids_of(input, 2))
        pickings.push_back(add_nearest_tables(plane_of(each.is_chroma()), tables));
      continue;
    }
    scaling = {
        .alpha = method == ScaleMethod::Nearest ? kernel::AlphaInPixel{} : alpha_in_pixel(input, runs_),
        .from_type = sample_type_of(*input.format),
        .sample_mask = sample_mask_of(coding),
        .to_type = sample_type_of(*scaled.format),
        .largest = coding.largest() << (scaled.format->coding.bits - coding.bits),
        .filler = scaled.format->has('x') ? static_cast<int>(scaled.format->order.find('x')) : -1,
        .plane = {}};
    for (std::size_t p = 0; p < runs_.size(); ++p) {
      set_addresses(scaling.plane[p], input, scaled, runs_[p]);
      row_pairs = add_tables(plane_of(runs_[p].find_first_not_of("UV") == std::string::npos),
                             scaling.plane[p], tables);
    }
    if (const Extent band = band_of(scaling); !suits_tiles(scaling))
      workspace.take(cells_, sizeof(int) * kernel::SCALE_ROWS * band.x * band.y);
  }
  tables_.store(workspace, tables);
}

void Scale::run(const Frame& source, const Frame& target, const Settings& settings) {
  const bool converts = needs_conversion(source.info, target.info);
  const Rectangle& picture = key_.value().fitting.picture;
  if (!converts) {
    resample(source, {target.buffer, target.info.cropped(picture)});
    return fill_bars(target, picture, settings.fill_color);
  }
  const FrameInfo staged = staged_info(target.info);
  resample(source, {*staged_, staged.cropped(picture)});
  if (source.info.color.light.differs_from(target.info.color.light)) {
    relighter_.run({*staged_, staged.cropped(picture)}, {target.buffer, target.info.cropped(picture)},
                   16 - source.info.format->coding.bits);
    return fill_bars(target, picture, settings.fill_color);
  }
  const SampleScale from{staged.color_space(), source.info.format->coding.bits};
  const SampleScale to = target.info.sample_scale();
  convert_picture_->over_deep_spans(target.info, {.source = *staged_,
                                                  .from = layout_of(staged),
                                                  .matrix = with_fraction(deep_matrix(from, to), 16),
                                                  .picture = window_of(picture),
                                                  .fill = to_deep_color(settings.fill_color, to),
                                                  .target = target.buffer,
                                                  .to = layout_of(target.info)});
}

void Scale::resample(const Frame& source, const Frame& picture) {
  const Recipe& recipe = recipes_[source.info.scan == Scan::Progressive ? 0 : 1];
  if (!recipe.pickings.empty()) return pick(source, picture, recipe.pickings);
  kernel::Scaling scaling = recipe.scaling;
  for (std::size_t p = 0; p < runs_.size(); ++p)
    set_addresses(scaling.plane[p], source.info, picture.info, runs_[p]);
  for (kernel::ScaledPlane& plane : scaling.plane)
    plane.stores = stores_for(plane, picture.info.format->coding);
  number_groups(scaling, 1);
  if (const kernel::ScaledPlane& plane = scaling.plane[0];
      scale_by_two_taps_ && recipe.row_pairs != 0 && plane.stores == kernel::STORE_PIXELS) {
    scale_by_two_taps_->across({plane.width, divide_up(plane.height, kernel::SCALE_ROWS)}, {64, 2},
                               {.source = source.buffer,
                                .target = picture.buffer,
                                .tables = *tables_,
                                .row_pairs = recipe.row_pairs,
                                .scaling = scaling});
  } else if (!suits_tiles(scaling)) {
    shrink(source, picture, scaling);
  } else if (scaling.alpha.bits != 0) {
    scale_in_tiles(*scale_with_alpha_, source, picture, scaling);
  } else {
    scale_in_tiles(scale_tiles_, source, picture, scaling);
  }
  if (source.info.format->has('A') && key_->method != ScaleMethod::Nearest && scaling.alpha.bits == 0)
    weighting_.run(source, picture, scaling, runs_, *tables_);
}

template <typename Arguments>
void Scale::scale_in_tiles(Launcher<Arguments>& launcher, const Frame& source, const Frame& picture,
                           kernel::Scaling scaling) {
  const int tiles = most(scaling, [](const auto& plane) { return divide_up(plane.width, plane.tile_width); });
  // As few blocks to a group as still let all groups run at once.
  const int rows_at_once = std::max(kernel::SCALE_GROUPS_PER_UNIT * launcher.compute_units() / tiles, 1);
  const int most_blocks =
      launcher.has_cpu_shape() ? 1 : kernel::MOST_GROUP_STEPS / most(scaling, &kernel::ScaledPlane::steps);
  const int share = std::min(divide_up(blocks_of(scaling), rows_at_once), most_blocks);
  const int rows = number_groups(scaling, share);
  launcher.in_groups({tiles, rows}, kernel::SCALE_THREADS,
                     {.source = source.buffer,
                      .target = picture.buffer,
                      .tables = *tables_,
                      .scaling = scaling,
                      .blocks = share});
}

void Scale::pick(const Frame& source, const Frame& picture, std::span<const kernel::Picking> pickings) {
  const Format& format = *source.info.format;
  const std::vector<ComponentGrid> from = grids_of(source.info, 2);
  const std::vector<ComponentGrid> to = grids_of(picture.info, 2);
  for (std::size_t i = 0; i < from.size(); ++i) {
    kernel::Picking picking = pickings[i];
    picking.kept_bits = sample_mask_of(format.coding);
    picking.forced_bits = element_of({}, from[i].components, format);
    pick_nearest_.across({spans(to[i].grid.width), to[i].grid.height}, {32, 8},
                         {.source = source.buffer,
                          .from = from[i].grid,
                          .tables = *tables_,
                          .picking = picking,
                          .target = picture.buffer,
                          .to = to[i].grid});
  }
}

void Scale::shrink(const Frame& source, const Frame& picture, const kernel::Scaling& scaling) {
  const bool on_cpu = shrink_down_.has_cpu_shape();
  const Extent band = band_of(scaling);
  const int steps = most(scaling, &kernel::ScaledPlane::steps);
  // As many parts as let all groups run at once.
  const int whole_groups = divide_up(band.x, kernel::SCALE_CELLS) * band.y;
  const int room = kernel::SCALE_GROUPS_PER_UNIT * shrink_down_.compute_units() / whole_groups;
  const int down_parts =
      on_cpu ? divide_up(steps, 4) : static_cast<int>(std::bit_floor<unsigned>(std::clamp(room, 1, 16)));
  const int group_cells = kernel::SCALE_CELLS / (on_cpu ? 1 : down_parts);
  const int across_parts =
      on_cpu ? 1 : std::bit_floor(std::clamp(most(scaling, &kernel::ScaledPlane::taps) / 8U, 1U, 32U));
  const int samples = most(scaling, [](const auto& plane) { return plane.width * plane.channels; });
  for (int first = 0; first < blocks_of(scaling); first += band.y) {
    const int blocks = std::min(band.y, blocks_of(scaling) - first);
    shrink_down_.in_groups({divide_up(band.x, group_cells), blocks}, kernel::SCALE_THREADS,
                           {.source = source.buffer,
                            .scaling = scaling,
                            .tables = *tables_,
                            .first_block = first,
                            .parts = down_parts,
                            .cells = *cells_,
                            .pitch = band.x});
    shrink_across_.in_groups({divide_up(samples * across_parts, kernel::SHRINK_ITEMS), blocks},
                             kernel::SHRINK_ITEMS,
                             {.cells = *cells_,
                              .pitch = band.x,
                              .scaling = scaling,
                              .tables = *tables_,
                              .first_block = first,
                              .parts = across_parts,
                              .target = picture.buffer});
  }
}

void Scale::fill_bars(const Frame& target, const Rectangle& picture, std::uint32_t color) {
  if (picture.width == target.info.width && picture.height == target.info.height) return;
  const Format& format = *target.info.format;
  const kernel::DeepColor fill = to_deep_color(color, target.info.sample_scale());
  kernel::Bars bars{.count = 0, .sample_type = sample_type_of(format), .grid = {}};
  for (const ComponentGrid& each : grids_of(target.info, 1)) {
    const Extent span =
        each.is_chroma() ? Extent{1 << format.chroma_shift_x, 1 << format.chroma_shift_y} : Extent{};
    bars.grid[bars.count++] = {.grid = each.grid,
                               .fill = element_of(fill, each.components, format),
                               .picture = window_of(picture, span)};
  }
  fill_bars_.across({spans(target.info.width), target.info.height}, {32, 8},
                    {.target = target.buffer, .bars = bars});
}

}  // namespace gpufilters
