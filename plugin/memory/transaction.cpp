#include "memory/transaction.hpp"

namespace gpufilters {

Transaction::~Transaction() {
  work_.reset();
  if (!is_committed_) engine_.quiesce();
}

Lease& Transaction::add(Lease lease, bool host_is_next) {
  return leases_.emplace_back(std::move(lease), host_is_next).first;
}

void Transaction::begin() {
  Moments after;
  for (auto& [lease, host_is_next] : leases_) std::ranges::move(lease.after, std::back_inserter(after));
  work_.emplace(engine_.begin_kernels(std::move(after)));
}

Moment Transaction::commit(Flight& flight, Completion completion) {
  Moment kernels = work_.value().submit();
  Flight::Frame frame{{kernels}, std::move(completion)};
  for (const auto& [lease, host_is_next] : leases_) {
    const Moment end = lease.release ? lease.release(kernels, host_is_next) : kernels;
    if (!end.is_implied_by(kernels)) frame.ends.push_back(end);
    if (lease.loan) frame.loans.push_back(lease.loan);
  }
  flight.add(std::move(frame));
  is_committed_ = true;
  return kernels;
}

}  // namespace gpufilters
