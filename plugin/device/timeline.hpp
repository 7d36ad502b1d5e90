#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "device/device.hpp"

namespace gpufilters {

class Timeline;

/// The end of some work in a timeline; by default, of none. It costs no event until the host or another
/// timeline waits for it. Thread-safe.
class Moment {
 public:
  Moment() = default;

  /// These two throw if the work failed.
  void wait() const;
  [[nodiscard]] bool has_passed() const;
  /// Blocks until the work has ended, well or badly.
  void outlast() const noexcept;
  /// Makes sure that the work starts, and that waiting for it will not mean waiting for later work.
  void mark() const;

  /// These two ask no driver.
  [[nodiscard]] bool is_known_past() const;
  /// Whether whoever comes after `other` need not wait for this too.
  [[nodiscard]] bool is_implied_by(const Moment& other) const;

 private:
  friend class Batch;
  Moment(std::shared_ptr<Timeline> timeline, std::uint64_t position)
      : timeline_(std::move(timeline)), position_(position) {}

  /// One at or after this moment. Null if that is known to have passed.
  [[nodiscard]] std::pair<EventPtr, std::uint64_t> event() const;

  std::shared_ptr<Timeline> timeline_;
  std::uint64_t position_ = 0;
};
using Moments = std::vector<Moment>;

/// A queue that several threads may use, with its submissions numbered.
class Timeline {
 public:
  explicit Timeline(std::unique_ptr<Queue> queue) : queue_(std::move(queue)) {}

  /// For whoever has a Batch open.
  [[nodiscard]] Queue& queue() const { return *queue_; }
  /// Blocks until nothing runs any more, and reports nothing.
  void drain() noexcept;
  /// Whether it rests, or has just been woken from a rest, as by a live stream. Work that comes so seldom has
  /// nothing to overlap with, and time to spare.
  [[nodiscard]] bool is_unhurried();

 private:
  friend class Batch;
  friend class Moment;

  using Clock = std::chrono::steady_clock;

  void note_passed(std::uint64_t position);
  /// Hold the mutex.
  [[nodiscard]] bool is_resting(Clock::time_point now) const;

  std::unique_ptr<Queue> queue_;
  std::mutex mutex_;
  std::uint64_t submitted_ = 0;
  std::atomic<std::uint64_t> passed_ = 0;
  Clock::time_point passed_at_ = Clock::now();
  Clock::time_point woken_at_;
  std::deque<std::pair<EventPtr, std::uint64_t>> events_;  ///< Each with the position that it follows.
};

/// Commands for a timeline, which start once all of `after` have passed. The thread has the queue to itself
/// until it submits them, and meanwhile waits for no Moment. If it never does, nothing of them is left
/// running.
class Batch {
 public:
  Batch(std::shared_ptr<Timeline> timeline, const Moments& after);
  Batch(Batch&&) = default;
  ~Batch() { drop(); }

  [[nodiscard]] Queue& queue() const { return timeline_->queue(); }
  /// Once. Returns the commands' end.
  Moment submit();

 private:
  void drop() noexcept;

  std::shared_ptr<Timeline> timeline_;
  std::unique_lock<std::mutex> lock_;
};

}  // namespace gpufilters
