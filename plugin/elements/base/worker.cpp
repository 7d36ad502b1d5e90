#include "elements/base/worker.hpp"

namespace gpufilters {

void Worker::prepare(const Snapshot& settings, const FrameInfo& input, const FrameInfo& output) {
  if (prepared_ == std::tie(settings, input, output)) return;
  prepared_ = {};
  inner_ = steps_.prepare(input, output, needs_for(*settings, input, output));
  untyped_reserve(*settings, inner_.input, inner_.output);
  prepared_ = {settings, input, output};
}

Worker::Completion Worker::submit(const std::any& settings, const Needs& needs, const Arrival& frame,
                                  const Job& job) {
  Completion completion;
  steps_.run(job, needs, [&](const Job& inner) {
    if (Completion latest = untyped_run(settings, frame, inner)) completion = std::move(latest);
  });
  return completion;
}

}  // namespace gpufilters
