#include "memory/stripes.hpp"

#include <glib.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace gpufilters {
namespace {

constexpr std::size_t kStripeBytes = 512 << 10;
constexpr std::size_t kBytesPerThread = 2 << 20;
constexpr int kMostThreads = 4;

/// Threads take stripes as they come, so a helper that starts late delays nobody.
class Job {
 public:
  Job(const std::function<void(int, int)>& copy, int stripes) : copy_(copy), stripes_(stripes) {}

  void help() {
    for (int stripe = next_++; stripe < stripes_; stripe = next_++) {
      copy_(stripe, stripes_);
      const std::scoped_lock lock(mutex_);
      if (++done_ == stripes_) finished_.notify_one();
    }
  }

  void wait() {
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return done_ == stripes_; });
  }

 private:
  const std::function<void(int, int)>& copy_;
  const int stripes_;
  std::atomic<int> next_ = 0;
  std::mutex mutex_;
  std::condition_variable finished_;
  int done_ = 0;
};

/// GLib lends it threads, and takes them back when they are idle.
GThreadPool* helpers() {
  static GThreadPool* const pool = g_thread_pool_new(
      [](gpointer job, gpointer) {
        (*std::unique_ptr<std::shared_ptr<Job>>(static_cast<std::shared_ptr<Job>*>(job)))->help();
      },
      nullptr, static_cast<gint>(g_get_num_processors()), FALSE, nullptr);
  return pool;
}

}  // namespace

void run_in_stripes(std::size_t bytes, const std::function<void(int, int)>& copy) {
  static const int most = std::min(kMostThreads, static_cast<int>(g_get_num_processors()));
  const int threads = std::min(most, static_cast<int>(bytes / kBytesPerThread) + 1);
  if (threads == 1) return copy(0, 1);

  const auto job = std::make_shared<Job>(copy, static_cast<int>(bytes / kStripeBytes));
  for (int helper = 1; helper < threads; ++helper)
    g_thread_pool_push(helpers(), new std::shared_ptr(job), nullptr);
  job->help();
  job->wait();
}

}  // namespace gpufilters
