#include "filters/blur.hpp"

#include "filters/common/layout.hpp"
#include "filters/common/translucency.hpp"

namespace gpufilters {
namespace {

/// For the same samples, in planes whose channels all have one resolution.
const Format& in_plain_planes(const Format& format) {
  // Alpha weights the other channels of its own plane. Only 8-bit YUV has a quicker way to get there.
  static constexpr std::array kWholePixels = {
      Format{"YUVA of 10 bits", Arrangement::Interleaved, "YUVA", 0, 0, {10}},
      Format{"RGBA of 10 bits", Arrangement::Interleaved, "RGBA", 0, 0, {10}},
      Format{"RGBA of 12 bits", Arrangement::Interleaved, "RGBA", 0, 0, {12}},
      Format{"RGBA of 8 bits", Arrangement::Interleaved, "RGBA"}};
  for (const Format& whole : kWholePixels) {
    if (format.has('A') && format.planes() > 1 && format.is_rgb() == whole.is_rgb() &&
        format.coding == whole.coding)
      return whole;
  }
  if (format.arrangement != Arrangement::Packed422) return format;
  return format_named(format.is_deep() ? "I422_10LE" : "Y42B");
}

Extent shift_of(const Format& format, char component) {
  return component == 'U' || component == 'V' ? Extent{format.chroma_shift_x, format.chroma_shift_y}
                                              : Extent{0, 0};
}

std::vector<PlaneToBlur> planes_of(const FrameInfo& source, const FrameInfo& target) {
  std::vector<PlaneToBlur> planes;
  for (std::string_view rest = source.format->order; !rest.empty();
       rest.remove_prefix(planes.back().components.size())) {
    const Samples first = source.samples(rest[0]);
    const int channels = first.step / source.format->sample_bytes();
    planes.push_back({{rows_of(source, rest[0]), rows_of(target, rest[0]), first.width, channels},
                      rest.substr(0, channels),
                      shift_of(*source.format, rest[0])});
  }
  return planes;
}

/// An alpha plane can weight the others only from within their pixels.
bool joins_alpha(const Format& format, const BlurSettings& settings) {
  return format.has('A') && format.arrangement == Arrangement::Planar &&
         settings.method != BlurMethod::Median;
}

/// Luma is last, since alpha comes back with it.
std::vector<PlaneToBlur> joined_planes_of(const FrameInfo& frame) {
  std::vector<PlaneToBlur> planes;
  for (const std::string_view components : {"UV-A", "Y--A"}) {
    const Samples first = frame.samples(components[0]);
    const kernel::ByteRows rows = byte_rows(0, std::size_t{4} * first.width, 4 * first.width, first.height);
    planes.push_back({{rows, rows, first.width, 4}, components, shift_of(*frame.format, components[0])});
  }
  return planes;
}

kernel::SampleGrid bytes_of(const kernel::ByteRows& rows) {
  return dense_grid(rows.bytes, rows.height, 1, rows.offset, rows.stride);
}

}  // namespace

Blur::Blur(Engine& engine) : plane_blur_(engine), hider_(engine), join_with_alpha_(engine), copier_(engine) {}

bool Blur::changes_nothing(const Settings& settings) {
  return !settings.paints() && PlaneBlur::keeps({{}, "Y", {0, 0}}, settings);
}

Needs Blur::needs(const FrameInfo& input, const FrameInfo& /*output*/, const Settings& settings) {
  return {.treatment = changes_nothing(settings)         ? Treatment::Untouched
                       : settings.hides()                ? Treatment::Overlaid
                       : settings.where == Where::Inside ? Treatment::InPlace
                                                         : Treatment::Redrawn,
          .may_copy = true,
          .format = &in_plain_planes(*input.format)};
}

void Blur::reserve(Workspace& workspace, const FrameInfo& input, const FrameInfo& /*output*/,
                   const Settings& settings) {
  if (joins_alpha(*input.format, {})) join_with_alpha_.build();
  if (changes_nothing(settings) || settings.paints()) return;

  const bool joins = joins_alpha(*input.format, settings);
  plane_blur_.reserve(workspace, input, joins ? joined_planes_of(input) : planes_of(input, input), settings);
  if (!joins) return;
  for (Scratch<>& joined : joined_) workspace.take(joined, std::size_t{4} * input.width * input.height);
}

void Blur::stage(Workspace& workspace, const FrameInfo& input, std::span<const Rectangle> regions,
                 const Settings& settings) {
  if (settings.paints()) hider_.stage(workspace, input, regions, settings);
}

void Blur::run(const Job& job, const Settings& settings) {
  if (settings.paints()) return hider_.run(job);
  const Frame& source = job.source;
  const Frame& target = job.target.value();
  if (!plane_blur_.begin_frame(settings, job)) {
    if (&source.buffer != &target.buffer) copier_.run(source, target);
  } else if (joins_alpha(*source.info.format, settings)) {
    blur_joined_with_alpha(source, target, settings);
  } else {
    blur_planes(source, target, settings);
  }
}

void Blur::blur_planes(const Frame& source, const Frame& target, const Settings& settings) {
  for (const PlaneToBlur& plane : planes_of(source.info, target.info)) {
    if (!PlaneBlur::keeps(plane, settings)) {
      plane_blur_.run(source.buffer, target.buffer, source.info, plane, settings);
    } else if (&source.buffer != &target.buffer) {
      copier_.run(source.buffer, bytes_of(plane.rows.from), target.buffer, bytes_of(plane.rows.to));
    }
  }
}

void Blur::blur_joined_with_alpha(const Frame& source, const Frame& target, const Settings& settings) {
  const auto grid = [](const Frame& frame, char component) {
    return bytes_of(rows_of(frame.info, component));
  };
  for (const PlaneToBlur& plane : joined_planes_of(source.info)) {
    const bool is_chroma = plane.components[0] == 'U';
    const kernel::SampleGrid pixels =
        dense_grid(plane.rows.width, plane.rows.to.height, 4, 0, plane.rows.to.stride);
    join_with_alpha_->across({pixels.width, pixels.height}, {32, 8},
                             {.source = source.buffer,
                              .first = grid(source, plane.components[0]),
                              .second = grid(source, is_chroma ? 'V' : 'Y'),
                              .alphas = alphas_of(source.info, plane.components[0]),
                              .target = *joined_[0],
                              .to = pixels});
    plane_blur_.run(*joined_[0], *joined_[1], source.info, plane, settings);
    for (const char component : std::string_view(is_chroma ? "UV" : "YA")) {
      kernel::SampleGrid channel = pixels;
      channel.access = kernel::ELEMENTS_ANY;
      channel.bytes = 1;
      channel.offset = plane.components.find(component);
      copier_.run(*joined_[1], channel, target.buffer, grid(target, component));
    }
  }
}

}  // namespace gpufilters
