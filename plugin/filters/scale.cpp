#include "filters/scale.hpp"

#include <algorithm>
#include <bit>

#include "filters/common/layout.hpp"

namespace gpufilters {
namespace {

constexpr std::size_t kMostCellBytes = 32 << 20;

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

/// The cells of one block of rows, wherever a frame starts, and the blocks that are shrunk at once.
Extent band_of(const kernel::Scaling& scaling) {
  const int pitch =
      round_up(most_of_planes(scaling, [](const auto& plane) { return plane.readable_bytes - plane.skew; }) +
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

void Scale::build(Workspace& workspace, const FrameInfo& input, const FrameInfo& output) {
  if (needs_conversion(input, output)) convert_picture_.build();
  relighter_.reserve(workspace, input.color.light, output.color.light);
  if (!input.format->has('A')) return;
  alpha_in_pixel(input, channel_runs(input, output)).bits != 0 ? scale_with_alpha_.build()
                                                               : weighting_.reserve(workspace);
}

void Scale::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                    const Settings& settings) {
  const Fitting fitting = Fitting::of(input.geometry(), output.geometry(), settings.fit);
  if (fitting.is_identity(input.geometry(), output.geometry())) return build(workspace, input, output);
  reserve_for(workspace, {input, output, fitting, settings.method, settings.antialias});
}

void Scale::reserve_for(Workspace& workspace, const ScaleTask& task) {
  build(workspace, task.input, task.output);
  const bool is_new = !plan_ || plan_->task != task || !tables_.exists();
  std::unique_ptr<const ScalePlan> plan = is_new ? std::make_unique<ScalePlan>(task) : std::move(plan_);
  plan_.reset();
  if (plan->converts()) workspace.take(staged_, plan->scaled_bytes(), Workspace::Contents::Zeros);
  for (const ScalePlan::Recipe& recipe : plan->recipes) {
    if (const Extent band = suits_tiles(recipe.scaling) ? Extent{0, 0} : band_of(recipe.scaling); band.x > 0)
      workspace.take(cells_, sizeof(int) * kernel::SCALE_ROWS * band.x * band.y);
  }
  if (is_new) tables_.store(workspace, plan->tables);
  plan_ = std::move(plan);
}

void Scale::run(const Frame& source, const Frame& target, const Settings& settings) {
  const bool converts = needs_conversion(source.info, target.info);
  const Rectangle& picture = plan_->task.fitting.picture;
  if (!converts) {
    resample(source, {target.buffer, target.info.cropped(picture)});
    return fill_bars(target, picture, settings.fill_color);
  }
  const FrameInfo staged = plan_->staged_as(target.info);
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
  const ScalePlan::Recipe& recipe = plan_->recipe_for(source.info);
  if (!recipe.pickings.empty()) return pick(source, picture, recipe.pickings);
  kernel::Scaling scaling = plan_->addressed(source.info, picture.info);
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
  if (source.info.format->has('A') && plan_->task.method != ScaleMethod::Nearest && scaling.alpha.bits == 0)
    weighting_.run(source, picture, scaling, plan_->runs, *tables_);
}

template <typename Arguments>
void Scale::scale_in_tiles(Launcher<Arguments>& launcher, const Frame& source, const Frame& picture,
                           kernel::Scaling scaling) {
  const int tiles =
      most_of_planes(scaling, [](const auto& plane) { return divide_up(plane.width, plane.tile_width); });
  // As few blocks to a group as still let all groups run at once.
  const int rows_at_once = std::max(kernel::SCALE_GROUPS_PER_UNIT * launcher.compute_units() / tiles, 1);
  const int most_blocks = launcher.has_cpu_shape() ? 1
                                                   : kernel::MOST_GROUP_STEPS /
                                                         most_of_planes(scaling, &kernel::ScaledPlane::steps);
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
  const int steps = most_of_planes(scaling, &kernel::ScaledPlane::steps);
  // As many parts as let all groups run at once.
  const int whole_groups = divide_up(band.x, kernel::SCALE_CELLS) * band.y;
  const int room = kernel::SCALE_GROUPS_PER_UNIT * shrink_down_.compute_units() / whole_groups;
  const int down_parts =
      on_cpu ? divide_up(steps, 4) : static_cast<int>(std::bit_floor<unsigned>(std::clamp(room, 1, 16)));
  const int group_cells = kernel::SCALE_CELLS / (on_cpu ? 1 : down_parts);
  const int across_parts =
      on_cpu ? 1
             : std::bit_floor(std::clamp(most_of_planes(scaling, &kernel::ScaledPlane::taps) / 8U, 1U, 32U));
  const int samples = most_of_planes(scaling, [](const auto& plane) { return plane.width * plane.channels; });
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
