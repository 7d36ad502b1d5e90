#include "memory/transaction.hpp"

namespace gpufilters {

Transaction::~Transaction() {
  if (input_) engine_.quiesce();
}

Transaction::Result Transaction::commit(const Work& work, Flight& flight) {
  if (!source_ && !target_) return {.output = std::move(input_), .input = nullptr};

  Flight::Frame frame;
  const auto launches = [&] {
    frame.then = work((source_ ? source_ : target_)->frame, target_ ? &target_->frame : nullptr);
  };
  const Moment kernels = engine_.compute(launches, std::move(after_));
  frame.ends = {kernels};
  if (source_) {
    source_->release(kernels, false);
    frame.loan = source_->loan;
  }
  if (target_) frame.ends.push_back(target_->release(kernels, !consumer_is_ours_));
  flight.add(std::move(frame));

  const bool was_drawn = target_.has_value();
  // A copy that is on the device already spares the next element of ours its upload.
  if (!was_drawn && consumer_is_ours_) output_ = std::move(source_->copy);
  source_.reset();
  target_.reset();
  if (!output_) std::swap(output_, input_);
  return {std::move(output_), std::move(input_), was_drawn, kernels};
}

}  // namespace gpufilters
