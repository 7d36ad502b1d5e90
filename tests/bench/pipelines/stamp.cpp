#include "pipelines/stamp.hpp"

#include <cstring>

namespace bench {
namespace {

using gpufilters::FrameInfo;

/// Calls `use(offset, size)` for each row of a square at the centre of the first plane.
template <typename Use>
void for_each_row(const FrameInfo& info, int half_side, Use use) {
  const std::size_t pixel = info.plane_size(0).row_bytes / info.width;
  for (int y = info.height / 2 - half_side; y < info.height / 2 + half_side; ++y) {
    use(y * info.planes[0].stride + (info.width / 2 - half_side) * pixel, pixel * 2 * half_side);
  }
}

// What is compared lies so far inside the black that no filter carries the picture into it.
constexpr int kBlackHalfSide = 32;
constexpr int kComparedHalfSide = 16;

}  // namespace

bool Stamps::show_in(const FrameInfo& input, const FrameInfo& output) {
  return input.width <= 6 * output.width && !input.format->is_deep() && !output.format->is_deep();
}

void Stamps::write(std::uint8_t* frame, const FrameInfo& info, int number, int scale) {
  for_each_row(info, scale * kBlackHalfSide,
               [&](std::size_t at, std::size_t size) { std::memset(frame + at, 0, size); });
  for_each_row(info, scale * (2 + 2 * (number % kCycle)),
               [&](std::size_t at, std::size_t size) { std::memset(frame + at, 255, size); });
}

void Stamps::check(const std::uint8_t* frame, const FrameInfo& info, int number, int scale) {
  const int half_side = scale * kComparedHalfSide;
  Bytes centre(std::size_t{4} * 4 * half_side * half_side);
  auto end = centre.begin();
  for_each_row(info, half_side,
               [&](std::size_t at, std::size_t size) { end = std::copy_n(frame + at, size, end); });
  Bytes& known = seen_[number % kCycle];
  if (known.empty() && std::ranges::find(seen_, centre) == seen_.end()) known = centre;
  if (known != centre) throw std::runtime_error("Frame " + std::to_string(number) + " has the wrong stamp.");
}

}  // namespace bench
