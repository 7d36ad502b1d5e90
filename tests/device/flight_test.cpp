// Timelines, frames in flight and strands, on work that ends when the test says so.
#include "device/flight.hpp"

#include <gmock/gmock.h>

#include <future>
#include <latch>

namespace gpufilters::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class ManualEvent final : public Event {
 public:
  void succeed() { promise_.set_value(); }
  void fail() { promise_.set_exception(std::make_exception_ptr(DeviceError("the device failed"))); }

  void wait() const override { future_.get(); }
  bool finished() const override {
    if (future_.wait_for(0s) != std::future_status::ready) return false;
    wait();
    return true;
  }
  std::chrono::nanoseconds since(const Event&) const override { return {}; }

 private:
  std::promise<void> promise_;
  std::shared_future<void> future_ = promise_.get_future().share();
};

/// It runs nothing, and all its events are `end`.
class ManualQueue final : public Queue {
 public:
  EventPtr record(Timing) override {
    ++records;
    return end;
  }
  void wait_for(const Event&) override { ++waits; }

  void upload(const Buffer&, const std::byte*, std::size_t) override {}
  void download(std::byte*, const Buffer&, std::size_t) override {}
  void copy(const Buffer&, const Buffer&, std::size_t) override {}
  void clear(const Buffer&, std::size_t) override {}
  std::byte* map(const Buffer&, std::size_t, HostAccess) override { return nullptr; }
  void unmap(const Buffer&, std::byte*) override {}
  bool show_rows(Image&, const Buffer&, std::size_t, std::size_t) override { return false; }
  void show_written(Image&) override {}
  void launch(Kernel&, const Grid&, std::initializer_list<Argument>) override {}
  void drain() noexcept override {}
  void* native() override { return nullptr; }

  const std::shared_ptr<ManualEvent> end = std::make_shared<ManualEvent>();
  int records = 0;
  int waits = 0;
};

struct Work {
  Moment more(const Moments& after = {}) const { return Batch(timeline, after).submit(); }

  std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>(std::make_unique<ManualQueue>());
  ManualQueue& queue = static_cast<ManualQueue&>(timeline->queue());
  Moment end = more();
};

/// Calls `action` when the last copy goes.
Flight::Loans loan_that(std::function<void()> action) {
  return {std::shared_ptr<void>(&action, [action](void*) { action(); })};
}

TEST(Timelines, RecordAnEventOnlyForAWaiterElsewhereAndOnlyOnce) {
  const Work first;
  const Moment later = first.more({first.end});
  EXPECT_EQ(first.queue.records + first.queue.waits, 0);

  const Work second;
  second.more({later});
  EXPECT_FALSE(first.end.has_passed());
  EXPECT_EQ(first.queue.records, 1);
  EXPECT_EQ(second.queue.waits, 1);

  first.queue.end->succeed();
  first.end.wait();
  second.more({later});
  EXPECT_EQ(second.queue.waits, 1) << "It is known to have passed";
}

TEST(Flights, KeepOrderAndReportFailuresInTheirPlace) {
  std::vector<std::string> log;
  const auto held = std::make_shared<int>();
  const std::array<Work, 4> work;
  Watcher watcher;
  const auto flight = std::make_shared<Flight>(
      watcher, 8, [&](const std::exception& error) { log.emplace_back(error.what()); });
  flight->add({{work[0].end}, [&] { log.emplace_back("first"); }, {held}});
  flight->add({{work[1].end}, [&] { log.emplace_back("never"); }, {held}});
  flight->add({{work[2].end}, [] { throw std::runtime_error("the callback failed"); }, {held}});
  flight->add({{work[3].end}, [&] { log.emplace_back("last"); }, {held}});

  work[3].queue.end->succeed();
  work[2].queue.end->succeed();
  work[1].queue.end->fail();
  work[0].queue.end->succeed();
  flight->drain();
  EXPECT_THAT(log, ElementsAre("first", "the device failed", "the callback failed", "last"));
  EXPECT_EQ(held.use_count(), 1);
}

class FlightsOfOneDevice : public testing::Test {
 protected:
  std::shared_ptr<Flight> make_flight() {
    return std::make_shared<Flight>(watcher_, 2,
                                    [](const std::exception& error) { ADD_FAILURE() << error.what(); });
  }

 private:
  Watcher watcher_;
};

TEST_F(FlightsOfOneDevice, BoundTheirWork) {
  const auto flight = make_flight();
  const std::array<Work, 2> work;
  for (const Work& each : work) {
    flight->wait_for_room();
    flight->add({{each.end}});
  }
  EXPECT_EQ(work[0].queue.records, 0) << "Nobody is waiting for it";
  auto room = std::async(std::launch::async, [&] { flight->wait_for_room(); });
  EXPECT_EQ(room.wait_for(20ms), std::future_status::timeout);
  work[0].queue.end->succeed();
  room.get();
}

TEST_F(FlightsOfOneDevice, LandUnaskedWhateverAnotherWaitsFor) {
  const std::array flights = {make_flight(), make_flight(), make_flight()};
  const std::array<Work, 3> work;
  std::latch blocking(1), returned(1);
  flights[0]->add({{work[0].end}, [] {}});
  flights[1]->add({{work[1].end}, {}, loan_that([&] {
                     blocking.count_down();
                     returned.wait();
                   })});
  flights[2]->add({{work[2].end}, {}, loan_that([&] { returned.count_down(); })});

  work[1].queue.end->succeed();
  blocking.wait();
  work[2].queue.end->succeed();
  returned.wait();
  EXPECT_FALSE(work[0].end.has_passed());
  for (const auto& flight : {flights[1], flights[2]}) flight->drain();
}

TEST(Strands, RunTasksInOrderAndNeverWaitForThemselves) {
  os::Strand strand;
  std::vector<int> order;
  for (int task = 0; task < 3; ++task) strand.post([&order, task] { order.push_back(task); });
  strand.post([&] { EXPECT_FALSE(strand.settle(1h)); });
  EXPECT_TRUE(strand.settle(1h));
  EXPECT_THAT(order, ElementsAre(0, 1, 2));
}

TEST(Strands, AreGivenUpOnWhileATaskBlocks) {
  os::Strand strand;
  std::latch released(1);
  strand.post([&] { released.wait(); });
  EXPECT_FALSE(strand.settle(10ms));
  strand.post([] { ADD_FAILURE() << "It was cancelled"; });
  strand.throttle(0, 10ms);
  strand.set_hurried(true);
  EXPECT_FALSE(strand.settle(1h));

  strand.set_hurried(false);
  strand.cancel();
  released.count_down();
  EXPECT_TRUE(strand.settle(1h));
}

}  // namespace
}  // namespace gpufilters::test
