#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace gpufilters {

/// One thread that notices the end of work for all users of a device. It polls, because a wait for one
/// stream's work would keep it from the others'. Thread-safe.
class Watcher {
 public:
  /// True once there is nothing more to watch. It does not block, throw or run the application's code.
  using Poll = std::function<bool()>;

  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  /// Polls often at first, and less as the work turns out to be long.
  void watch(Poll poll);

 private:
  using Clock = std::chrono::steady_clock;

  struct Watch {
    void postpone();

    Poll poll;
    Clock::time_point begun;
    Clock::time_point next{};
  };

  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Watch> added_;
  bool stopping_ = false;
  std::thread thread_;  ///< From the first watch on.
};

}  // namespace gpufilters
