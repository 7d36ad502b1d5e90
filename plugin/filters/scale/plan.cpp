#include "filters/scale/plan.hpp"

#include <bit>

#include "filters/common/layout.hpp"
#include "filters/scale/weighting.hpp"

namespace gpufilters {
namespace {

/// `x` is in a run only if `to` has it.
std::vector<std::string> runs_between(const Format& from, const Format& to) {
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

int stores_for(const kernel::ScaledPlane& plane, const Coding& coding) {
  const unsigned starts = plane.to.offset | plane.to.stride;
  if (coding.bits > 8)
    return !coding.is_big_endian && starts % 2 == 0 ? kernel::STORE_SHORTS : kernel::STORE_ANY;
  const bool tiles_on_words = plane.tile_width >= plane.width || plane.tile_width * plane.channels % 4 == 0;
  if (starts % 4 != 0 || plane.to.step != plane.channels || !tiles_on_words) return kernel::STORE_ANY;
  return plane.channels == 4 && plane.skew % 4 == 0 ? kernel::STORE_PIXELS : kernel::STORE_WORDS;
}

}  // namespace

std::vector<std::string> channel_runs(const FrameInfo& input, const FrameInfo& output) {
  const Format &from = *input.format, &to = *output.format;
  return runs_between(from, needs_conversion(input, output) ? staged_format_for(from, to) : to);
}

int sample_mask_of(const Coding& coding) {
  if (coding.bits == 8) return -1;
  const auto bits = static_cast<std::uint16_t>(coding.largest() << (coding.is_high ? 16 - coding.bits : 0));
  return static_cast<int>(std::rotl(bits, coding.is_big_endian ? 8 : 0) * 0x10001U);
}

bool suits_tiles(const kernel::Scaling& scaling) {
  return most_of_planes(scaling, [](const auto& plane) {
           return plane.tile_width == 0 || plane.steps > kernel::MOST_GROUP_STEPS;
         }) == 0;
}

ScalePlan::ScalePlan(const ScaleTask& given, bool may_pick)
    : task(given),
      staged_format(staged_format_for(*given.input.format, *given.output.format)),
      runs(channel_runs(given.input, given.output)) {
  const FrameInfo& input = task.input;
  const FrameInfo scaled = converts() ? staged_as(task.output) : task.output;
  const Coding& coding = input.format->coding;
  const bool is_nearest = task.method == ScaleMethod::Nearest;
  for (const bool by_fields : {false, true}) {
    if (input.scan == (by_fields ? Scan::Progressive : Scan::Interlaced)) continue;
    const auto plane_of = [&](bool is_chroma) {
      return PlaneScaling{input, scaled, task.fitting, is_chroma, by_fields, task.method, task.antialias};
    };
    auto& [scaling, row_pairs, pickings] = recipes[by_fields ? 1 : 0];
    if (may_pick && is_nearest && scaled.format == input.format) {
      for (const ComponentGrid& each : grids_of(input, 2))
        pickings.push_back(add_nearest_tables(plane_of(each.is_chroma()), tables));
      continue;
    }
    scaling = {.alpha = is_nearest ? kernel::AlphaInPixel{} : alpha_in_pixel(input, runs),
               .from_type = sample_type_of(*input.format),
               .sample_mask = sample_mask_of(coding),
               .to_type = sample_type_of(*scaled.format),
               .largest = coding.largest() << (scaled.format->coding.bits - coding.bits),
               .filler = scaled.format->has('x') ? static_cast<int>(scaled.format->order.find('x')) : -1,
               .plane = {}};
    for (std::size_t p = 0; p < runs.size(); ++p) {
      set_addresses(scaling.plane[p], input, scaled, runs[p]);
      row_pairs = add_tables(plane_of(runs[p].find_first_not_of("UV") == std::string::npos), scaling.plane[p],
                             tables);
    }
  }
}

FrameInfo ScalePlan::staged_as(const FrameInfo& output) const {
  FrameInfo staged = output.as_progressive()
                         .relaid(staged_format, round_up(output.width, 16), output.height)
                         .cropped({0, 0, output.width, output.height});
  const Colorimetry& source = task.input.color;
  staged.color.full_range = source.full_range;
  staged.color.matrix = source.matrix;
  staged.color.light = source.light;
  return staged;
}

std::size_t ScalePlan::scaled_bytes() const {
  const FrameInfo& output = task.output;
  return output.as_progressive()
      .relaid(converts() ? staged_format : *output.format, round_up(output.width, 16), output.height)
      .end();
}

kernel::Scaling ScalePlan::addressed(const FrameInfo& source, const FrameInfo& picture) const {
  kernel::Scaling scaling = recipe_for(source).scaling;
  for (std::size_t p = 0; p < runs.size(); ++p) set_addresses(scaling.plane[p], source, picture, runs[p]);
  for (kernel::ScaledPlane& plane : scaling.plane) plane.stores = stores_for(plane, picture.format->coding);
  return scaling;
}

}  // namespace gpufilters
