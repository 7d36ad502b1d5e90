#include "elements/base/worker.hpp"

namespace gpufilters {

void Worker::prepare(const Snapshot& settings, const FrameInfo& input, const FrameInfo& output) {
  if (prepared_ == std::tie(settings, input, output)) return;
  prepared_ = {};
  const Steps::Inner inner = steps_.prepare(input, output, needs_for(*settings, input, output));
  untyped_reserve(*settings, inner.input, inner.output);
  prepared_ = {settings, input, output};
}

Worker::Completion Worker::submit(const std::any& settings, const Needs& needs, const Arrival& frame,
                                  const Job& job) {
  const Job inner = steps_.before(job, needs);
  Completion completion =
      needs.treatment != Treatment::Untouched ? untyped_run(settings, frame, inner) : nullptr;
  steps_.after(inner, job);
  return completion;
}

}  // namespace gpufilters
