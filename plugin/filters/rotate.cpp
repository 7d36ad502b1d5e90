#include "filters/rotate.hpp"

#include <cmath>

namespace gpufilters {
namespace {

/// `map`, which is between pixels, for the chroma samples of the same frames.
Affine for_chroma(const Affine& map, const FrameInfo& frame) {
  const Format& format = *frame.format;
  const Affine to_pixels{{frame.color.chroma_on_left ? 0 : 0.5 * format.chroma_shift_x,
                          frame.color.chroma_on_top ? 0 : 0.5 * format.chroma_shift_y},
                         {1.0 + format.chroma_shift_x, 0},
                         {0, 1.0 + format.chroma_shift_y}};
  const double stretch = to_pixels.per_x.x / to_pixels.per_y.y;
  return {to_pixels.inverse()(map(to_pixels.origin)),
          {map.per_x.x, map.per_x.y * stretch},
          {map.per_y.x / stretch, map.per_y.y}};
}

/// Like the kernels' sums, the coarse parts wrap round.
kernel::Projection projection(double origin, double per_x, double per_y) {
  const auto fine = [](double value) {
    return std::llround(std::ldexp(value, kernel::POSITION_BITS + kernel::FINE_BITS));
  };
  constexpr long long kFineMask = (1 << kernel::FINE_BITS) - 1;
  return {.origin = static_cast<int>(std::llround(std::ldexp(origin, kernel::POSITION_BITS))),
          .per_x = static_cast<int>(fine(per_x) >> kernel::FINE_BITS),
          .per_y = static_cast<int>(fine(per_y) >> kernel::FINE_BITS),
          .fine_per_x = static_cast<int>(fine(per_x) & kFineMask),
          .fine_per_y = static_cast<int>(fine(per_y) & kFineMask)};
}

kernel::Resampling resampling(const FrameInfo& frame, const ComponentGrid& grid, const Affine& pixel_map,
                              const RotateSettings& settings) {
  const Affine map = grid.is_chroma() ? for_chroma(pixel_map, frame) : pixel_map;
  // These canvases show only the picture, so the fill must not reach it through the outer taps.
  const bool only_picture = settings.canvas == Canvas::Zoom || settings.canvas == Canvas::Crop;
  const Border border = only_picture && settings.border == Border::Fill ? Border::Clamp : settings.border;
  return {.source_x = projection(map.origin.x, map.per_x.x, map.per_y.x),
          .source_y = projection(map.origin.y, map.per_x.y, map.per_y.y),
          .taps = settings.interpolation == Interpolation::Nearest    ? 1
                  : settings.interpolation == Interpolation::Bilinear ? 2
                                                                      : 4,
          .border = static_cast<int>(border),
          .sample_type = sample_type_of(*frame.format),
          .fill = element_of(to_deep_color(settings.fill_color, frame.sample_scale()), grid.components,
                             *frame.format),
          .forced_bits = element_of({}, grid.components, *frame.format)};
}

/// Whether the sampler alone gives the result, border and all.
bool suits_sampler(const kernel::Resampling& how) {
  return how.taps == 2 && how.border <= kernel::BORDER_CLAMP;
}

kernel::SampleGrid pixels_of(const kernel::SampleGrid& pairs) {
  return dense_grid(2 * pairs.width, pairs.height, 2, pairs.offset, pairs.stride);
}

}  // namespace

Rotate::ImageKernels::ImageKernels(Engine& engine)
    : fill_image(engine), rotate_bilinear(engine), rotate_pairs(engine), rotate_image(engine) {}

Rotate::Rotate(Engine& engine) : engine_(engine), flip_(engine), rotate_buffer_(engine) {
  if (engine.device().info().has_images) sampling_.emplace(engine);
  const std::initializer_list<Settings> each_kernel = {
      {.angle = 1, .sampling = Sampling::Image},
      {.angle = 1, .border = Border::Wrap, .sampling = Sampling::Image},
      {.angle = 1, .sampling = Sampling::Buffer}};
  for (const char* format : {"GRAY8", "YUY2"}) rehearse(engine, *this, each_kernel, format);
}

bool Rotate::wants_image(const Settings& settings) const {
  return sampling_ &&
         (settings.sampling == Sampling::Image ||
          (settings.sampling == Sampling::Auto && engine_.device().info().type != DeviceType::Cpu));
}

void Rotate::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& output,
                     const Settings& settings) {
  if (const auto flip = Rotation::of(input.geometry(), settings).flip)
    return flip_.reserve(workspace, input, output, {*flip});
  converter().build_for(input, output);
  converter().reserve_staging(workspace, input, output);
  if (!wants_image(settings)) return;
  const std::vector<ComponentGrid> grids = grids_of(input, 1);
  for (std::size_t i = 0; i < grids.size(); ++i)
    planes_.at(i).reserve(workspace, grids[i].grid, input.format->sample_bytes());
  if (const auto pairs = pixel_pairs(FrameInfo::packed(*input.format, input.width, input.height))) {
    packed_pixels_.reserve(workspace, pixels_of(*pairs), 1);
    packed_pairs_.reserve(workspace, *pairs, 1);
  }
}

void Rotate::run(const Frame& source, const Frame& target, const Settings& settings) {
  const Rotation rotation = Rotation::of(source.info.geometry(), settings);
  if (rotation.flip) return flip_.run(source, target, {*rotation.flip});
  converter().after(source.info, target, [&](const Frame& turned) {
    resample(source, turned, rotation.target_to_source, settings);
  });
}

bool Rotate::resample_pairs(const Frame& source, const Frame& target, const Affine& map,
                            const Settings& settings) {
  const auto from = pixel_pairs(source.info);
  const auto to = pixel_pairs(target.info);
  if (!from || !to || !packed_pixels_.exists() || !packed_pairs_.exists()) return false;
  const std::string_view order = source.info.format->order;
  const kernel::Resampling luma = resampling(source.info, {*from, "YY"}, map, settings);
  const kernel::Resampling chroma =
      resampling(source.info, {*from, order.find('U') < order.find('V') ? "UUVV" : "VVUU"}, map, settings);
  if (!suits_sampler(luma)) return false;

  const kernel::SampleGrid pixels = pixels_of(*from);
  const int luma_bits = order[0] == 'Y' ? 0x00ff00ff : ~0x00ff00ff;
  sampling_->rotate_pairs.across(
      SampledPlane::threads_for(rotate_buffer_, *to), SampledPlane::kGroup,
      {.pixel_image = packed_pixels_.load(sampling_->fill_image, source.buffer, pixels, kernel::SAMPLE_8),
       .pixels = pixels,
       .luma = luma,
       .pair_image = packed_pairs_.load(sampling_->fill_image, source.buffer, *from, kernel::SAMPLE_8),
       .pairs = *from,
       .chroma = chroma,
       .target = target.buffer,
       .to = *to,
       .luma_bits = luma_bits});
  return true;
}

void Rotate::resample(const Frame& source, const Frame& target, const Affine& map, const Settings& settings) {
  if (wants_image(settings) && resample_pairs(source, target, map, settings)) return;

  const std::vector<ComponentGrid> sources = grids_of(source.info, 1);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 1);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const kernel::SampleGrid& from = sources[i].grid;
    const kernel::SampleGrid& to = targets[i].grid;
    const kernel::Resampling how = resampling(source.info, sources[i], map, settings);
    if (!wants_image(settings) || !planes_[i].exists()) {
      const int rows = rotate_buffer_.has_cpu_shape() ? kernel::CPU_ROTATE_ROWS : kernel::GPU_ROTATE_ROWS;
      rotate_buffer_.across(
          {spans(to.width), divide_up(to.height, rows)}, {8, 16},
          {.source = source.buffer, .from = from, .target = target.buffer, .to = to, .how = how});
      continue;
    }
    const Image& image = planes_[i].load(sampling_->fill_image, source.buffer, from, how.sample_type);
    const Extent threads = SampledPlane::threads_for(rotate_buffer_, to);
    if (suits_sampler(how)) {
      sampling_->rotate_bilinear.across(
          threads, SampledPlane::kGroup,
          {.image = image, .from = from, .target = target.buffer, .to = to, .how = how});
    } else {
      sampling_->rotate_image.across(threads, SampledPlane::kGroup,
                                     {.image = image,
                                      .source = source.buffer,
                                      .from = from,
                                      .target = target.buffer,
                                      .to = to,
                                      .how = how});
    }
  }
}

}  // namespace gpufilters
