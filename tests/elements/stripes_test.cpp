// Large copies, which borrow the threads of the strands.

#include "memory/stripes.hpp"

#include <glib.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <latch>
#include <thread>

#include "os/strand.hpp"

namespace gpufilters {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kBytes = 8 << 20;
/// A strand's task waits 10 ms behind another's.
constexpr auto kAtOnce = 5ms;

/// A busy machine slows any one try.
bool is_ever_prompt(const std::function<void()>& action) {
  for (int tries = 0; tries < 200; ++tries) {
    const auto start = Clock::now();
    action();
    if (Clock::now() - start < kAtOnce) return true;
  }
  return false;
}

/// Calls `action` on a helper, while the caller's own stripe waits.
void on_a_helper(const std::function<void()>& action) {
  std::atomic<bool> is_taken = false;
  const auto caller = std::this_thread::get_id();
  const auto deadline = Clock::now() + 100ms;
  run_in_stripes(kBytes, [&](int, int) {
    if (std::this_thread::get_id() != caller && !is_taken.exchange(true)) action();
    while (!is_taken && Clock::now() < deadline) std::this_thread::sleep_for(50us);
  });
}

TEST(Stripes, AreEachCopiedOnceWhileManyThreadsCopy) {
  std::array<std::jthread, 8> streams;
  for (std::jthread& stream : streams) {
    stream = std::jthread([] {
      for (int frame = 0; frame < 200; ++frame) {
        std::array<int, 16> copies{};
        run_in_stripes(kBytes, [&](int stripe, int) { ++copies.at(stripe); });
        ASSERT_EQ(std::ranges::count(copies, 1), g_get_num_processors() > 1 ? 16 : 1);
      }
    });
  }
}

TEST(Stripes, GetAHelperAtOnceWhileAStrandIsBusy) {
  if (g_get_num_processors() == 1) GTEST_SKIP() << "One processor copies alone";
  os::Strand strand;
  EXPECT_TRUE(is_ever_prompt([&] {
    std::latch begun(1);
    std::latch released(1);
    strand.post([&] {
      begun.count_down();
      released.wait();
    });
    begun.wait();
    on_a_helper([] {});
    released.count_down();
    strand.settle(1h);
  }));
}

TEST(Stripes, HoldUpNoStrand) {
  if (g_get_num_processors() == 1) GTEST_SKIP() << "One processor copies alone";
  os::Strand strand;
  EXPECT_TRUE(is_ever_prompt([&] {
    on_a_helper([&] {
      strand.post([] {});
      strand.settle(1h);
    });
  }));
}

}  // namespace
}  // namespace gpufilters
