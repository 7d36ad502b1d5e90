#include "device/flight.hpp"

#include <algorithm>

namespace gpufilters {

void Flight::add(Frame frame) {
  const std::scoped_lock lock(mutex_);
  const Frame& added = frames_.emplace_back(std::move(frame));
  if (!added.is_awaited()) return;
  for (const Moment& end : added.ends) end.mark();
  if (watched_) return;
  watcher_.watch([weak = weak_from_this()] {
    const std::shared_ptr<Flight> self = weak.lock();
    return !self || self->poll();
  });
  watched_ = true;
}

bool Flight::is_awaited() const { return std::ranges::any_of(frames_, &Frame::is_awaited); }

void Flight::land_oldest(const std::exception_ptr& failure, Loans& loans) {
  Frame frame = std::move(frames_.front());
  frames_.pop_front();
  ++landed_;
  try {
    if (failure) std::rethrow_exception(failure);
    if (frame.then) frame.then();
  } catch (const std::exception& error) {
    for (const Moment& end : frame.ends) end.outlast();
    on_error_(error);
  }
  std::ranges::move(frame.loans, std::back_inserter(loans));
}

void Flight::land_finished() {
  Loans loans;
  while (is_awaited()) {
    std::exception_ptr failure;
    try {
      if (!std::ranges::all_of(frames_.front().ends, &Moment::has_passed)) break;
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    land_oldest(failure, loans);
  }
  if (!loans.empty()) returns_.post([loans = std::move(loans)] {});
}

void Flight::collect() {
  const std::scoped_lock lock(mutex_);
  land_finished();
}

bool Flight::poll() {
  const std::scoped_lock lock(mutex_);
  land_finished();
  watched_ = is_awaited();
  return !watched_;
}

void Flight::wait_until_at_most(std::size_t count) {
  Loans loans;  // They go once the mutex is free.
  std::unique_lock lock(mutex_);
  while (frames_.size() > count) {
    const Moments ends = frames_.front().ends;
    const std::uint64_t landed = landed_;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (const Moment& end : ends) end.wait();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    if (landed == landed_) land_oldest(failure, loans);
  }
}

void Flight::drain() {
  wait_until_at_most(0);
  returns_.settle(std::chrono::seconds(1));
}

}  // namespace gpufilters
