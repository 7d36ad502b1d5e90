#include "filters/resample/resampler.hpp"

namespace gpufilters {
namespace {

/// Whether the sampler alone gives the result, border and all. A warp's nearest sample needs exact positions.
bool suits_sampler(const kernel::Resampling& how) {
  return how.taps == 2 || (how.taps == 1 && how.warping.kind == kernel::WARP_NONE);
}

kernel::SampleGrid pixels_of(const kernel::SampleGrid& pairs) {
  return dense_grid(2 * pairs.width - (pairs.spare_bits != 0 ? 1 : 0), pairs.height, 2, pairs.offset,
                    pairs.stride);
}

/// Whether alpha is in another grid than the colours.
bool has_alpha_apart(const Format& format) {
  return format.has('A') && (format.is_deep() || format.arrangement == Arrangement::Planar);
}

bool weighs(const Format& format, const SamplingSettings& settings) {
  return format.has('A') && settings.interpolation != Interpolation::Nearest;
}

}  // namespace

Resampler::ImageKernels::ImageKernels(Engine& engine) : fill_image(engine), sample_image(engine) {}

Resampler::BilinearKernels::BilinearKernels(Engine& engine)
    : sample_bilinear(engine), sample_with_alpha(engine), sample_pairs(engine) {}

Resampler::Resampler(Engine& engine)
    : engine_(engine),
      resample_buffer_(engine),
      weigh_grid_(engine),
      translucency_(engine),
      lens_table_(engine) {
  if (engine.device().info().has_images) sampling_.emplace(engine);
  if (sampling_ && !resample_buffer_.has_cpu_shape()) bilinear_.emplace(engine);
}

void Resampler::reserve_for(Workspace& workspace, const Format& format) {
  if (!has_alpha_apart(format)) return;
  translucency_.reserve(workspace);
  weigh_grid_.build();
}

bool Resampler::wants_image(const Settings& settings) const {
  const Sampling sampling = settings.sampling.sampling;
  return sampling_ && (sampling == Sampling::Image ||
                       (sampling == Sampling::Auto && engine_.device().info().type != DeviceType::Cpu));
}

void Resampler::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                        const Settings& settings) {
  if (const auto* curved = std::get_if<CurvedMap>(&settings.map); curved != nullptr && curved->lens)
    lens_table_.reserve(workspace, *curved, input);
  if (!wants_image(settings)) return;
  const std::vector<ComponentGrid> grids = grids_of(input, 1);
  for (std::size_t i = 0; i < grids.size(); ++i)
    planes_.at(i).reserve(workspace, grids[i].grid, input.format->sample_bytes());
  if (!bilinear_ || input.format->arrangement != Arrangement::Packed422) return;
  if (const auto pairs = pixel_pairs(FrameInfo::packed(*input.format, input.width, input.height))) {
    packed_pixels_.reserve(workspace, pixels_of(*pairs), 1);
    packed_pairs_.reserve(workspace, *pairs, 1);
  }
}

kernel::Resampling Resampler::resampling(const FrameInfo& source, const FrameInfo& target,
                                         const ComponentGrid& grid, const Settings& settings) const {
  const Format& format = *source.format;
  const SamplingSettings& sampling = settings.sampling;
  const auto element = [&](std::uint32_t color) {
    return element_of(to_deep_color(color, source.sample_scale()), grid.components, format);
  };
  const bool is_weighted = weighs(format, sampling);
  kernel::Resampling how{};
  how.taps = sampling.interpolation == Interpolation::Nearest    ? 1
             : sampling.interpolation == Interpolation::Bilinear ? 2
                                                                 : 4;
  how.border = static_cast<int>(sampling.border);
  how.sample_type = sample_type_of(format);
  how.black = is_weighted ? element(0) : 0;
  how.fill = is_weighted && sampling.fill_color >> 24 == 0 ? how.black : element(sampling.fill_color);
  how.forced_bits = element_of({}, grid.components, format);
  if (is_weighted && !has_alpha_apart(format))
    how.alpha_bits = element_of({{0, 0, 0, 255}}, grid.components, format);
  FrameInfo sited = target;
  sited.color = source.color;
  set_map(how, settings.map, sited, grid.is_chroma(), lens_table_);
  return how;
}

void Resampler::run(const Frame& source, const Frame& target, const Settings& settings) {
  if (wants_image(settings) && resample_pairs(source, target, settings)) return;

  const std::vector<ComponentGrid> sources = grids_of(source.info, 1);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 1);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    resample_grid(source.buffer, sources[i].grid,
                  wants_image(settings) && planes_[i].exists() ? &planes_[i] : nullptr, target.buffer,
                  targets[i].grid, resampling(source.info, target.info, sources[i], settings));
  }
  if (has_alpha_apart(*source.info.format) && weighs(*source.info.format, settings.sampling))
    weigh_by_alpha_apart(source, target, settings);
}

void Resampler::resample_grid(const Buffer& source, const kernel::SampleGrid& from, SampledPlane* image,
                              const Buffer& target, const kernel::SampleGrid& to,
                              const kernel::Resampling& how) {
  const Buffer* factors = lens_table_.factors();
  if (image == nullptr) {
    const int rows =
        resample_buffer_.has_cpu_shape() ? kernel::CPU_RESAMPLED_ROWS : kernel::GPU_RESAMPLED_ROWS;
    return resample_buffer_.across(
        {spans(to.width), divide_up(to.height, rows)}, {8, 16},
        {.source = source, .from = from, .target = target, .to = to, .how = how, .factors = factors});
  }
  const Image& loaded = image->load(sampling_->fill_image, source, from, how.sample_type);
  const auto launch = [&](auto& launcher) {
    launcher.across(SampledPlane::threads_for(launcher, to), SampledPlane::kGroup,
                    {.image = loaded,
                     .source = source,
                     .from = from,
                     .target = target,
                     .to = to,
                     .how = how,
                     .factors = factors});
  };
  if (!bilinear_ || !suits_sampler(how)) return launch(sampling_->sample_image);
  how.alpha_bits != 0 ? launch(bilinear_->sample_with_alpha) : launch(bilinear_->sample_bilinear);
}

bool Resampler::resample_pairs(const Frame& source, const Frame& target, const Settings& settings) {
  if (!packed_pixels_.exists() || !packed_pairs_.exists()) return false;
  const auto from = pixel_pairs(source.info);
  const auto to = pixel_pairs(target.info);
  if (!from || !to) return false;
  const std::string_view order = source.info.format->order;
  const kernel::Resampling luma = resampling(source.info, target.info, {*from, "YY"}, settings);
  const kernel::Resampling chroma = resampling(
      source.info, target.info, {*from, order.find('U') < order.find('V') ? "UUVV" : "VVUU"}, settings);
  if (!suits_sampler(luma) || luma.warping.kind != chroma.warping.kind) return false;

  const kernel::SampleGrid pixels = pixels_of(*from);
  bilinear_->sample_pairs.across(
      SampledPlane::threads_for(resample_buffer_, *to), SampledPlane::kGroup,
      {.pixel_image = packed_pixels_.load(sampling_->fill_image, source.buffer, pixels, kernel::SAMPLE_8),
       .pixels = pixels,
       .luma = luma,
       .pair_image = packed_pairs_.load(sampling_->fill_image, source.buffer, *from, kernel::SAMPLE_8),
       .pairs = *from,
       .chroma = chroma,
       .target = target.buffer,
       .to = *to,
       .luma_bits = luma_bits_of(*source.info.format),
       .factors = lens_table_.factors()});
  return true;
}

void Resampler::weigh_by_alpha_apart(const Frame& source, const Frame& target, const Settings& settings) {
  translucency_.look_at(source);
  const int fill = to_deep_color(settings.sampling.fill_color, source.info.sample_scale()).part[3];
  const std::vector<ComponentGrid> sources = grids_of(source.info, 1);
  const std::vector<ComponentGrid> targets = grids_of(target.info, 1);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].components == "A") continue;
    const char component = sources[i].components[0];
    const kernel::AlphaApart apart{alphas_of(source.info, component), alphas_of(target.info, component),
                                   fill};
    weigh_grid_->filling_device(targets[i].grid.height, 128,
                                {.found = translucency_.found(),
                                 .stamp = translucency_.stamp(),
                                 .source = source.buffer,
                                 .from = sources[i].grid,
                                 .target = target.buffer,
                                 .to = targets[i].grid,
                                 .how = resampling(source.info, target.info, sources[i], settings),
                                 .apart = apart,
                                 .factors = lens_table_.factors()});
  }
}

}  // namespace gpufilters
