#include "memory/stripes.hpp"

#include <glib.h>

#include <algorithm>
#include <atomic>
#include <latch>

#include "os/strand.hpp"

namespace gpufilters {
namespace {

constexpr std::size_t kStripeBytes = 512 << 10;
constexpr std::size_t kBytesPerThread = 2 << 20;
constexpr int kMostThreads = 4;

}  // namespace

void run_in_stripes(std::size_t bytes, const std::function<void(int, int)>& copy) {
  static const int most = std::min(kMostThreads, static_cast<int>(g_get_num_processors()));
  const int threads = std::min(most, static_cast<int>(bytes / kBytesPerThread) + 1);
  if (threads == 1) return copy(0, 1);

  const int stripes = static_cast<int>(bytes / kStripeBytes);
  const auto next = std::make_shared<std::atomic<int>>(0);
  const auto unfinished = std::make_shared<std::latch>(stripes);
  // Threads take stripes as they come, so a helper that starts late delays nobody, and never calls `copy`.
  const auto take_stripes = [next, unfinished, stripes, &copy] {
    for (int stripe = (*next)++; stripe < stripes; stripe = (*next)++) {
      copy(stripe, stripes);
      unfinished->count_down();
    }
  };
  for (int helper = 1; helper < threads; ++helper) os::start_helper(take_stripes);
  take_stripes();
  unfinished->wait();
}

}  // namespace gpufilters
