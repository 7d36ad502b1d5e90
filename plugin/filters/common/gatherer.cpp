#include "filters/common/gatherer.hpp"

#include <utility>

namespace gpufilters {

void Gatherer::run(const Buffer& source, unsigned first, const ArraySteps& steps, const Frame& target) {
  const auto narrowed = [](std::ptrdiff_t step) {
    if (std::in_range<int>(step)) return static_cast<int>(step);
    throw std::invalid_argument("The array has a stride of 2 GiB or more. Make it contiguous first.");
  };
  const FrameInfo& frame = target.info;
  const Format& format = *frame.format;
  const kernel::GatheredRows rows{.channels = static_cast<int>(format.order.size()) / format.planes(),
                                  .sample_bytes = format.sample_bytes(),
                                  .row_bytes = frame.plane_size(0).row_bytes,
                                  .height = frame.height,
                                  .planes = format.planes(),
                                  .stride = static_cast<unsigned>(frame.planes[0].stride),
                                  .plane_step = static_cast<unsigned>(steps_of(frame).channel)};
  gather_array_.across({divide_up(rows.row_bytes, 4), rows.planes * rows.height}, {64, 4},
                       {.source = source,
                        .from = kernel::ArraySteps{first, narrowed(steps.row), narrowed(steps.column),
                                                   narrowed(steps.channel)},
                        .target = target.buffer,
                        .to = rows});
}

}  // namespace gpufilters
