#include "filters/common/field_filler.hpp"

#include "filters/common/layout.hpp"

namespace gpufilters {

void FieldFiller::run(const Job& job) {
  // At either end of a stream, the one neighbour stands for both.
  const Frame& past = job.previous ? *job.previous : job.next ? *job.next : job.source;
  const Frame& future = job.next ? *job.next : past;
  const Frame& target = job.target.value();
  const Format& format = *target.info.format;
  // Only rows are mixed, so a plane is one grid whatever its samples mean, unless it ends inside a pair.
  const bool are_dense = is_in_words(past.info) && is_in_words(job.source.info) && is_in_words(future.info) &&
                         is_in_words(target.info) && target.info.width % format.block_pixels() == 0;
  const std::string_view parts = are_dense ? format.order.substr(0, format.planes()) : format.order;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts.find(parts[i]) < i) continue;
    const auto grid = [&](const Frame& frame) {
      kernel::SampleGrid samples = grid_of(frame.info.as_progressive(), parts.substr(i, 1)).grid;
      samples.byte_step = 1;
      const int count =
          are_dense
              ? FrameInfo::packed(format, frame.info.width, 1).plane_size(static_cast<int>(i)).row_bytes /
                    samples.bytes
              : 0;
      return are_dense ? dense_grid(count, samples.height, samples.bytes, samples.offset, samples.stride)
                       : samples;
    };
    const int forced_bits = are_dense         ? (format.has('x') ? element_of({}, format.order, format) : 0)
                            : parts[i] == 'x' ? -1
                                              : 0;
    const kernel::FieldFilling how{.past = grid(past),
                                   .now = grid(job.source),
                                   .future = grid(future),
                                   .to = grid(target),
                                   .sample_type = sample_type_of(format),
                                   .are_dense = are_dense ? 1 : 0,
                                   .forced_bits = forced_bits,
                                   .parity = job.field.value(),
                                   .is_second = job.is_second_field ? 1 : 0,
                                   .is_alone = job.previous || job.next ? 0 : 1};
    fill_field_.across({spans(how.to.width), divide_up(how.to.height, 2)}, {32, 8},
                       {.past = past.buffer,
                        .now = job.source.buffer,
                        .future = future.buffer,
                        .target = target.buffer,
                        .how = how});
  }
}

}  // namespace gpufilters
