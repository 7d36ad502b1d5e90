#include "filters/compositor.hpp"

#include <cmath>

#include "filters/common/layout.hpp"
#include "video/light.hpp"

namespace gpufilters {
namespace {

/// The atlas takes the first of the kernel's sources.
constexpr std::size_t kMostDirect = std::tuple_size_v<SourceSlots> - 1;

Rectangle whole(const FrameInfo& frame) { return {0, 0, frame.width, frame.height}; }

bool is_unscaled(const FrameInfo& picture, const Rectangle& place) {
  return picture.width == place.width && picture.height == place.height;
}

/// Only the part that is shown is scaled.
Fitting fitting_of(const FrameInfo& picture, const Rectangle& place, const Rectangle& shown) {
  const auto across = [&](double length) { return length * picture.width / place.width; };
  const auto down = [&](double length) { return length * picture.height / place.height; };
  return {.corner = {across(1.0 * shown.x - place.x), down(1.0 * shown.y - place.y)},
          .size = {across(shown.width), down(shown.height)},
          .picture = {0, 0, shown.width, shown.height}};
}

FrameInfo gray_like(const FrameInfo& picture, int width, int height) {
  FrameInfo gray = FrameInfo::packed(format_named("GRAY8"), width, height);
  gray.color.light = picture.color.light;
  return gray;
}

/// What a picture had best be scaled into: the canvas's own kind, unless that would lose its alpha.
FrameInfo scaled_kind(const FrameInfo& picture, const FrameInfo& canvas, int width, int height) {
  if (!picture.format->has('A')) return canvas.relaid(*canvas.format, width, height);
  if (!picture.color.light.differs_from(canvas.color.light))
    return picture.relaid(*picture.format, width, height);
  FrameInfo kind = FrameInfo::packed(format_named("ARGB64"), width, height);
  kind.color.light = canvas.color.light;
  return kind;
}

kernel::Backdrop backdrop_of(Background background, const FrameInfo& canvas) {
  const bool is_clear = background == Background::Transparent && canvas.format->has('A');
  const auto gray = [&](std::uint32_t level) {
    kernel::DeepColor color =
        to_deep_color(in_light(0xff000000 | level * 0x10101, canvas.color.light), canvas.sample_scale());
    color.part[3] = is_clear ? 0 : kernel::FULL_OPACITY;
    return color;
  };
  const kernel::DeepColor black = gray(0);
  if (background == Background::Checker) return {gray(80), gray(160), black};
  const kernel::DeepColor plain = background == Background::White ? gray(255) : black;
  return {plain, plain, black};
}

}  // namespace

Compositor::Compositor(Engine& engine)
    : blend_layers_(engine),
      workspace_(engine),
      atlas_(engine),
      copier_(engine),
      repacker_(engine),
      lists_(engine) {
  engine.family_kernels().fix_family(kernel::EVERY_FAMILY);
}

void Compositor::expect(const FrameInfo& input, const FrameInfo& output) {
  atlas_.expect(input, scaled_kind(input, Repacker::unpacked(output), 1, 1));
  atlas_.expect(input, gray_like(input, 1, 1));
}

bool Compositor::add_underlay(const Part& part, int source) {
  const FrameInfo& picture = part.info;
  const Rectangle &place = part.placing.place, shown = overlap(place, whole(canvas_));
  const auto has_own_chroma = [](int start, int length, int shift, int end) {
    return shift == 0 || (start % 2 == 0 && (length % 2 == 0 || start + length == end));
  };
  const Format& format = *canvas_.format;
  if (part.placing.alpha < 1 || part.masks > 0 || format.has('A') || needs_conversion(picture, canvas_) ||
      !has_own_chroma(shown.x, shown.width, format.chroma_shift_x, canvas_.width) ||
      !has_own_chroma(shown.y, shown.height, format.chroma_shift_y, canvas_.height))
    return false;
  if (!is_unscaled(picture, place))
    return atlas_.add_to_frame(source, {picture, canvas_.cropped(shown), fitting_of(picture, place, shown)});
  if (copied_ || shown != whole(canvas_) || place != shown) return false;
  copied_ = source;
  return true;
}

kernel::Layer Compositor::entry_for(const Part& part, int source, bool is_mask) {
  const FrameInfo& info = part.info;
  const Rectangle &place = part.placing.place, shown = overlap(place, whole(canvas_));
  const bool is_direct = is_unscaled(info, place) && direct_.size() < kMostDirect &&
                         (is_mask || !info.color.light.differs_from(canvas_.color.light));
  const FrameInfo kind = is_mask ? gray_like(info, shown.width, shown.height)
                                 : scaled_kind(info, canvas_, shown.width, shown.height);
  if (is_direct) direct_.push_back(source);
  const ReadablePicture readable =
      is_direct ? ReadablePicture{info} : atlas_.add(source, {info, kind, fitting_of(info, place, shown)});
  return {.bounds = bounds_within(shown, canvas_.width, canvas_.height),
          .kind = is_mask ? kernel::LAYER_MASK : kernel::LAYER_PICTURE,
          .blending = kernel::BLEND_OVER,
          .gain = 0,
          .slot = is_direct ? static_cast<int>(direct_.size()) : 0,
          .left = is_direct ? place.x : shown.x,
          .top = is_direct ? place.y : shown.y,
          .from = layout_of(readable.info),
          .matrix = readable.matrix_to(is_mask ? kind.sample_scale() : canvas_.sample_scale())};
}

void Compositor::stage(std::span<const Layer> layers, const FrameInfo& output, Background background) {
  std::vector<Part> parts;
  parts.reserve(layers.size());
  buffers_.clear();
  for (const auto& [picture, placing, masks] : layers) {
    parts.push_back({picture.info, placing, static_cast<int>(masks.size())});
    buffers_.push_back(&picture.buffer);
    for (const Frame& mask : masks) {
      parts.push_back({mask.info, placing});
      buffers_.push_back(&mask.buffer);
    }
  }
  if (Outline outline(std::move(parts), output, background); outline != planned_) {
    planned_.reset();
    plan(std::get<0>(outline), output, background);
    planned_ = std::move(outline);
  }
  atlas_.bind(buffers_);
}

void Compositor::plan(const std::vector<Part>& parts, const FrameInfo& output, Background background) {
  canvas_ = Repacker::unpacked(output);
  if (output.format->is_bit_packed()) {
    repacker_.build();
    workspace_.take(unpacked_, Repacker::unpacked_bytes(output), Workspace::Contents::Zeros);
  }
  atlas_.start();
  direct_.clear();
  copied_.reset();

  std::vector<Rectangle> taken, underlays;
  std::vector<int> blended;
  for (int source = 0; source < std::ssize(parts); source += 1 + parts[source].masks) {
    const Rectangle shown = overlap(parts[source].placing.place, whole(canvas_));
    const bool is_lowest =
        std::ranges::all_of(taken, [&](const Rectangle& below) { return is_empty(overlap(shown, below)); });
    taken.push_back(shown);
    is_lowest&& add_underlay(parts[source], source) ? underlays.push_back(shown) : blended.push_back(source);
  }
  has_underlay_ = !underlays.empty();

  lists_.start(canvas_.width, canvas_.height);
  for (auto each = blended.rbegin(); each != blended.rend(); ++each) {
    const auto& [picture, placing, masks] = parts[*each];
    kernel::Layer entry = entry_for(parts[*each], *each, false);
    const int largest_alpha = (1 << (entry.from.sample_type & kernel::SAMPLE_BITS)) - 1;
    entry.gain =
        static_cast<int>(std::lround(std::ldexp(placing.alpha, 2 * kernel::OPACITY_BITS) / largest_alpha));
    entry.blending = static_cast<int>(placing.blending);
    lists_.cover(lists_.add(entry), entry.bounds, masks == 0 && placing.hides(*picture.format));
    for (int mask = *each + 1; mask <= *each + masks; ++mask)
      lists_.cover(lists_.add(entry_for(parts[mask], mask, true)), entry.bounds, false);
  }
  for (const Rectangle& piece : uncovered(whole(canvas_), underlays)) {
    kernel::Layer entry{};
    entry.bounds = bounds_within(piece, canvas_.width, canvas_.height);
    entry.kind = kernel::LAYER_BACKGROUND;
    entry.blending = kernel::BLEND_SOURCE;
    lists_.cover(lists_.add(entry), entry.bounds, false);
  }
  backdrop_ = backdrop_of(background, canvas_);
  atlas_.finish();
  lists_.store(workspace_);
}

void Compositor::run(const Frame& target) {
  const bool is_packed = target.info.format->is_bit_packed();
  const Frame canvas{is_packed ? *unpacked_ : target.buffer, canvas_};
  if (copied_) copier_.run({*buffers_[*copied_], std::get<0>(planned_.value())[*copied_].info}, canvas);
  atlas_.run(canvas.buffer);
  if (lists_.listed().tiles > 0) {
    SourceSlots sources;
    sources.fill(&atlas_.buffer());
    std::ranges::transform(direct_, sources.begin() + 1, [this](int source) { return buffers_[source]; });
    blend_layers_.in_groups({lists_.listed().tiles, blend_layers_.has_cpu_shape() ? 1 : 4}, 128,
                            {.sources = sources,
                             .target = canvas.buffer,
                             .to = layout_of(canvas_),
                             .table = *lists_,
                             .listed = lists_.listed(),
                             .backdrop = backdrop_,
                             .has_underlay = has_underlay_});
  }
  if (is_packed) repacker_.pack(canvas, target);
}

}  // namespace gpufilters
