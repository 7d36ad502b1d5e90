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

  Watcher watcher;

 private:
  std::mutex mutex_;
  std::map<std::thread::id, std::weak_ptr<Timeline>> timelines_;
  std::shared_ptr<Timeline> applications_;
};

}  // namespace gpufilters
