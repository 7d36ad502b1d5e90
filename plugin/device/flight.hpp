#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "device/timeline.hpp"
#include "device/watcher.hpp"
#include "os/strand.hpp"

namespace gpufilters {

/// The frames of one stream that the device is still working on. They land in order, on whichever thread
/// first finds them done. One thread at a time adds and waits; `collect` is for any.
class Flight : public std::enable_shared_from_this<Flight> {
 public:
  /// Like `then`, it neither blocks nor runs the application's code.
  using ErrorHandler = std::function<void(const std::exception&)>;
  using Loans = std::vector<std::shared_ptr<void>>;

  struct Frame {
    Moments ends;
    std::function<void()> then{};  ///< Runs if the work succeeds.
    Loans loans{};                 ///< They are let go when the work has ended, which may run anyone's code.

    [[nodiscard]] bool is_awaited() const { return then || !loans.empty(); }
  };

  Flight(Watcher& watcher, std::size_t limit, ErrorHandler on_error)
      : watcher_(watcher), limit_(limit), on_error_(std::move(on_error)) {}

  /// Blocks until fewer than the limit are in flight.
  void wait_for_room() { wait_until_at_most(limit_ - 1); }
  /// A frame with a `then` or loans lands soon after its end. The others cost nothing until room is needed.
  void add(Frame frame);
  /// Lands what is done, without waiting for the device.
  void collect();
  /// Blocks until all have landed.
  void drain();

 private:
  void wait_until_at_most(std::size_t count);
  /// Hold the mutex for these three.
  void land_oldest(const std::exception_ptr& failure, Loans& loans);
  void land_finished();
  [[nodiscard]] bool is_awaited() const;
  bool poll();

  Watcher& watcher_;
  std::size_t limit_;
  ErrorHandler on_error_;
  os::Strand returns_;
  std::mutex mutex_;
  std::deque<Frame> frames_;
  std::uint64_t landed_ = 0;
  bool watched_ = false;
};

}  // namespace gpufilters
