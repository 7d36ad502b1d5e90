#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "device/timeline.hpp"
#include "device/watcher.hpp"

namespace gpufilters {

/// What all users of one device share, whichever its back end. Thread-safe.
struct Commons {
 public:
  /// Work that one thread submits is in order already, so it can go to one queue and needs no events.
  std::shared_ptr<Timeline> timeline_of_this_thread(Device& device);
  /// For the application's own commands, and those that only keep its work in order.
  std::shared_ptr<Timeline> applications_timeline(Device& device);

  /// Stands for all work that anyone has given to the device so far, in queues that we do not know.
  [[nodiscard]] std::uint64_t mark_all_users() const { return awaits_begun_ + 1; }
  /// These two take such a mark, or 0. One wait serves every mark before it.
  [[nodiscard]] bool have_all_users_passed(std::uint64_t mark) const { return mark <= awaits_ended_; }
  void await_all_users(Device& device, std::uint64_t mark);

  Watcher watcher;

 private:
  std::mutex mutex_;
  std::map<std::thread::id, std::weak_ptr<Timeline>> timelines_;
  std::shared_ptr<Timeline> applications_;
  std::mutex awaiting_;
  std::atomic<std::uint64_t> awaits_begun_ = 0;
  std::atomic<std::uint64_t> awaits_ended_ = 0;
};

}  // namespace gpufilters
