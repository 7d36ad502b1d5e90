#include "filters/tensor/box_cutter.hpp"

namespace gpufilters {
namespace {

constexpr int kSlots = std::tuple_size_v<SourceSlots>;

const char* letters_of(const Format& format) { return format.is_rgb() ? "RGB" : "YUV"; }

/// `length` of the frame's pixels from `start` become `pixels`. A sample stands for 2 to the `shift` of them.
kernel::BoxAxis axis_of(double start, double length, int pixels, int samples, int shift, bool is_on_first,
                        bool antialias) {
  const double span = 1 << shift, site = is_on_first ? 0.5 : span / 2, step = length / pixels;
  const auto reach = static_cast<float>(antialias ? std::max(step / span, 1.0) : 1);
  return {static_cast<float>((start + step / 2 - site) / span), static_cast<float>(step / span), reach,
          1 / reach, samples - 1};
}

kernel::BoxSamples samples_of(const FrameInfo& box, const Fitting& fitting, bool antialias, int first,
                              int last) {
  const Format& format = *box.format;
  const Samples one = box.samples(letters_of(format)[first]);
  const std::size_t other = first == last ? one.offset : box.samples(letters_of(format)[last]).offset;
  return {{static_cast<unsigned>(one.offset), static_cast<unsigned>(other)},
          static_cast<unsigned>(one.stride),
          one.step,
          axis_of(fitting.corner.x, fitting.size.x, fitting.picture.width, one.width,
                  first == 0 ? 0 : format.chroma_shift_x, box.color.chroma_on_left, antialias),
          axis_of(fitting.corner.y, fitting.size.y, fitting.picture.height, one.height,
                  first == 0 ? 0 : format.chroma_shift_y, box.color.chroma_on_top, antialias)};
}

}  // namespace

BoxCutter::BoxCutter(Engine& engine)
    : workspace_(engine),
      cut_boxes_(engine),
      has_one_address_space_(engine.device().info().backend == Backend::Cuda),
      table_(engine) {}

bool BoxCutter::takes(std::span<const FrameInfo> frames, const TensorSettings& settings) const {
  return !cut_boxes_.has_cpu_shape() && settings.method == ScaleMethod::Bilinear &&
         std::ranges::all_of(frames, [](const FrameInfo& frame) {
           const Format& format = *frame.format;
           return !format.is_deep() && !format.has('A') &&
                  (format.is_gray() || frame.samples(letters_of(format)[1]).stride ==
                                           frame.samples(letters_of(format)[2]).stride);
         });
}

void BoxCutter::start() {
  boxes_.clear();
  frame_of_box_.clear();
}

void BoxCutter::add(int frame, const FrameInfo& box, const Fitting& fitting, bool antialias,
                    const kernel::DeepMatrix& matrix) {
  const Rectangle& place = fitting.picture;
  frame_of_box_.push_back(frame);
  boxes_.push_back(
      {.picture = {place.x, place.y, place.x + place.width, place.y + place.height},
       .slot = has_one_address_space_ ? 0 : frame % kSlots,
       .distance_low = 0,
       .distance_high = 0,
       .first = samples_of(box, fitting, antialias, 0, 0),
       .others = box.format->is_gray() ? kernel::BoxSamples{} : samples_of(box, fitting, antialias, 1, 2),
       .matrix = matrix});
}

void BoxCutter::bind(std::span<const Buffer* const> buffers) {
  buffers_.assign(buffers.begin(), buffers.end());
  for (std::size_t i = 0; i < boxes_.size() && has_one_address_space_; ++i) {
    const std::uint64_t distance = distance_between(*buffers[0], *buffers[frame_of_box_[i]]);
    boxes_[i].distance_low = static_cast<unsigned>(distance);
    boxes_[i].distance_high = static_cast<unsigned>(distance >> 32);
  }
  table_.store(workspace_,
               {reinterpret_cast<const int*>(boxes_.data()), boxes_.size() * sizeof boxes_[0] / sizeof(int)});
}

/// CUDA takes one launch, and OpenCL one for each 16 frames, unless a grid would be too high.
void BoxCutter::run(const kernel::TensorLayout& layout, const Buffer& target) {
  constexpr int kMostBands = 60'000;
  const int bands = divide_up(layout.height, kernel::CUT_BAND);
  const auto base_of = [&](int box) {
    return has_one_address_space_ ? 0 : frame_of_box_[box] / kSlots * kSlots;
  };
  for (int first = 0, end = 0; first < std::ssize(boxes_); first = end) {
    while (end < std::ssize(boxes_) && base_of(end) == base_of(first) && (end - first) * bands < kMostBands)
      ++end;
    SourceSlots slots{};
    for (int slot = 0; slot < kSlots; ++slot)
      slots[slot] = buffers_[std::min<std::size_t>(base_of(first) + slot, buffers_.size() - 1)];
    cut_boxes_.across({layout.width, (end - first) * bands}, {32, 4},
                      {.sources = slots,
                       .boxes = *table_,
                       .first = first,
                       .count = end - first,
                       .to = layout,
                       .target = target});
  }
}

}  // namespace gpufilters
