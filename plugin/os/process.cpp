#include "os/process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace gpufilters::os {
namespace {

std::atomic<bool> forked = false;

struct Gate {
  std::mutex mutex;
  std::condition_variable left;
  int inside = 0;
  int handlers = 0;
  std::thread::id exiting;
};

Gate& gate() {
  static Gate* const only = new Gate;  // Never destroyed, since it serves the exit.
  return *only;
}

/// Also before any delay: a driver that loaded later would have its objects destroyed as it makes them.
void close_gate() {
  if (forked) return;
  constexpr std::chrono::seconds kLongestCompile(30);
  std::unique_lock lock(gate().mutex);
  if (std::exchange(gate().exiting, std::this_thread::get_id()) != std::thread::id()) return;
  gate().left.wait_for(lock, kLongestCompile, [] { return gate().inside == 0; });
}

/// Exit handlers run from the last to the first, and a driver adds its own as it goes. None can be removed,
/// but a process soon stops loading and compiling anything new.
void put_handler_first() {
  constexpr int kMostHandlers = 1000;
  if (gate().handlers >= kMostHandlers) return;
  ++gate().handlers;
  std::atexit(close_gate);
}

}  // namespace

bool is_forked_from_driver_user() { return forked; }

ExitDelay::ExitDelay() {
  [[maybe_unused]] static const int watches_forks = pthread_atfork(nullptr, nullptr, [] { forked = true; });
  const std::scoped_lock lock(gate().mutex);
  too_late_ = gate().exiting != std::thread::id() && gate().exiting != std::this_thread::get_id();
  if (too_late_) return;
  ++gate().inside;
  put_handler_first();
}

ExitDelay::~ExitDelay() {
  if (too_late_) return;
  const std::scoped_lock lock(gate().mutex);
  put_handler_first();
  if (--gate().inside == 0) gate().left.notify_all();
}

void expect_exit_on_this_thread() {
  struct Sentinel {
    ~Sentinel() { close_gate(); }
  };
  if (gettid() != getpid()) return;
  // The main thread's own objects are destroyed by `exit` alone, and before all else.
  static thread_local const Sentinel sentinel;
}

}  // namespace gpufilters::os
