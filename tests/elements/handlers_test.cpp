// The application's code, called by an element, may do anything: the stream does not depend on it.

#include <atomic>
#include <filesystem>
#include <future>
#include <latch>
#include <thread>
#include <utility>

#include "support/checks.hpp"

namespace support {
namespace {

/// Calls `action` where a sync handler runs, for each element message and warning that the element posts.
class SyncHandler {
 public:
  SyncHandler(const Rig& rig, std::function<void()> action)
      : action_(std::move(action)),
        element_(rig.element()),
        bus_(gst_bus_new()),
        parents_bus_(gst_element_get_bus(element_)) {
    const auto relay = [](GstBus*, GstMessage* message, gpointer data) {
      // An action that stops the pipeline lets the test end before it returns.
      const auto action = static_cast<SyncHandler*>(data)->action_;
      const auto parents_bus =
          own(GST_BUS(gst_object_ref(static_cast<SyncHandler*>(data)->parents_bus_.get())));
      if ((GST_MESSAGE_TYPE(message) & (GST_MESSAGE_ELEMENT | GST_MESSAGE_WARNING)) != 0) action();
      gst_bus_post(parents_bus.get(), message);
      return GST_BUS_DROP;
    };
    gst_bus_set_sync_handler(bus_.get(), relay, this, nullptr);
    gst_element_set_bus(element_, bus_.get());
  }
  SyncHandler(const SyncHandler&) = delete;
  ~SyncHandler() {
    gst_element_set_state(GST_ELEMENT_PARENT(element_), GST_STATE_NULL);
    gst_element_set_bus(element_, parents_bus_.get());
  }

 private:
  std::function<void()> action_;
  GstElement* element_;
  Owned<GstBus> bus_;
  Owned<GstBus> parents_bus_;
};

void on_notify(GstElement* element, const std::string& property, std::function<void()> action) {
  using Action = std::function<void()>;
  g_signal_connect_data(
      element, ("notify::" + property).c_str(),
      G_CALLBACK(+[](GObject*, GParamSpec*, gpointer kept) { (*static_cast<Action*>(kept))(); }),
      new Action(std::move(action)), [](gpointer kept, GClosure*) { delete static_cast<Action*>(kept); },
      GConnectFlags{});
}

/// Calls `action` the fifth time, once the stream has had time to run ahead.
std::function<void()> on_fifth_call(std::function<void()> action) {
  return [calls = std::make_shared<std::atomic<int>>(), action = std::move(action)] {
    if (++*calls != 5) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    action();
  };
}

constexpr const char* kSource =
    "videotestsrc pattern=ball ! video/x-raw,format=I420,width=64,height=48,framerate=25/1 ! ";

void end_stream(Pipeline& pipeline) {
  EXPECT_TRUE(gst_element_send_event(pipeline.bin(), gst_event_new_eos()));
}

void seek_to_a_short_segment(Pipeline& pipeline) {
  EXPECT_TRUE(gst_element_seek(pipeline.bin(), 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0,
                               GST_SEEK_TYPE_SET, 3 * kFrameTime));
}

// Each ends a stream that would not end by itself.
class Interference : public testing::TestWithParam<void (*)(Pipeline&)> {};
INSTANTIATE_TEST_SUITE_P(, Interference, testing::Values(end_stream, seek_to_a_short_segment),
                         [](const auto& test) { return test.index == 0 ? "End" : "Seek"; });

TEST_P(Interference, FromAHistogramsSyncHandler) {
  for (const char* link : {"", "queue ! "}) {
    Pipeline pipeline(std::string(kSource) + link + "gpuhistogram ! fakesink");
    const SyncHandler handler(pipeline, on_fifth_call([&] { GetParam()(pipeline); }));
    pipeline.run();
    EXPECT_GE(pipeline.take_messages("gpuhistogram").size(), 5);
  }
}

TEST_P(Interference, FromANotification) {
  Pipeline pipeline(
      std::string("videotestsrc pattern=snow ! video/x-raw,width=16,height=16 ! queue ! gpubinarize "
                  "method=otsu ! fakesink"));
  on_notify(pipeline.element(), "current-threshold", on_fifth_call([&] { GetParam()(pipeline); }));
  pipeline.run();
  EXPECT_GE(pipeline.total("frames"), 5);
}

TEST_P(Interference, FromAWarningsSyncHandler) {
  Pipeline pipeline(std::string(kSource) + "queue ! gpuflip ! video/x-raw,width=64 ! fakesink");
  const SyncHandler handler(pipeline, [&] { GetParam()(pipeline); });
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  pipeline.set("video-direction=90r");
  pipeline.run();
  ASSERT_TRUE(pipeline.set_state(GST_STATE_NULL));
  EXPECT_TRUE(one_says(pipeline.take_warnings(), "ownstream"));
}

TEST(Handlers, MayStopThePipelineAndHaveItReleasedBeforeTheyReturn) {
  std::promise<GstStateChangeReturn> stopped;
  std::latch released(1);
  std::atomic<bool> is_gone = false;
  {
    Pipeline pipeline(std::string(kSource) + "gpuhistogram ! fakesink");
    g_object_weak_ref(
        G_OBJECT(pipeline.bin()),
        [](gpointer flag, GObject*) { *static_cast<std::atomic<bool>*>(flag) = true; }, &is_gone);
    const SyncHandler handler(pipeline, on_fifth_call([&] {
                                stopped.set_value(gst_element_set_state(pipeline.bin(), GST_STATE_NULL));
                                released.wait();
                              }));
    gst_element_set_state(pipeline.bin(), GST_STATE_PLAYING);
    EXPECT_EQ(stopped.get_future().get(), GST_STATE_CHANGE_SUCCESS);
  }
  EXPECT_FALSE(is_gone) << "The message is still on its way through it";
  released.count_down();
  while (!is_gone) std::this_thread::yield();
}

TEST(Handlers, ThatBlockHoldUpNoFrameAndNoOtherStreamButStillPrecedeTheEnd) {
  Harness blocked("gpuhistogram");
  std::latch released(1);
  const SyncHandler handler(blocked, [&] { released.wait(); });
  for (int frame = 0; frame < 10; ++frame)
    EXPECT_TRUE(same(blocked.process(sample_picture()), sample_picture()));

  Harness other("gpuhistogram");
  other.process(sample_picture());
  EXPECT_TRUE(reports(other.next_message("gpuhistogram").get(), histogram(sample_picture())));

  blocked.finish();
  EXPECT_FALSE(blocked.last_event(GST_EVENT_EOS));
  released.count_down();
  while (GST_EVENT_TYPE(own(gst_harness_pull_event(blocked.raw())).get()) != GST_EVENT_EOS) continue;
  EXPECT_EQ(blocked.take_messages("gpuhistogram").size(), 10);
}

TEST(Handlers, HaveAllReturnedOnceTheElementHasStopped) {
  Harness harness("gpuhistogram");
  std::atomic<int> returned = 0;
  const SyncHandler handler(harness, [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    ++returned;
  });
  for (int frame = 0; frame < 5; ++frame) harness.push(sample_picture());
  gst_element_set_state(harness.bin(), GST_STATE_NULL);
  EXPECT_EQ(returned, 5);
}

TEST(Notifications, TellOfEachChangeOfACurrentValue) {
  const std::pair<const char*, const char*> cases[] = {
      {"gpubinarize method=otsu", "current-threshold"},
      {"gpucanny auto-threshold=true", "current-low-threshold"},
      {"gpucanny auto-threshold=true", "current-high-threshold"}};
  for (const auto& [description, property] : cases) {
    Harness harness(description);
    std::atomic<int> notified = 0;
    on_notify(harness.element(), property, [&] { ++notified; });
    std::string value = harness.get(property);
    int changes = 0;
    for (const int divisor : {1, 1, 3, 3, 1}) {
      const reference::Plane bright = luma(reference::scene("GRAY8", 160, 120));
      harness.process(from_levels(
          reference::Plane::of(160, 120, [&](int x, int y) { return bright(x, y) / divisor; }), "GRAY8"));
      changes += std::exchange(value, harness.get(property)) != harness.get(property) ? 1 : 0;
    }
    harness.finish();
    EXPECT_GE(changes, 2) << property;
    EXPECT_EQ(notified, changes) << property;
  }
}

TEST(Notifications, TellOfAFixedThresholdWithItsFirstFrame) {
  Harness harness("gpubinarize");
  harness.process(sample_picture());
  EXPECT_EQ(harness.get("current-threshold"), "123");
  std::promise<std::string> seen;
  on_notify(harness.element(), "current-threshold",
            [&] { seen.set_value(harness.get("current-threshold")); });
  harness.set("threshold=7");
  harness.push(sample_picture());
  EXPECT_EQ(seen.get_future().get(), "7");
  g_signal_handlers_destroy(harness.element());
}

TEST(Notifications, TellOfARefusedSettingUnderBothItsNames) {
  Harness harness("gpuflip", "video/x-raw,width=64");
  harness.process(sample_picture());
  std::vector<std::string> seen;
  for (const char* name : {"video-direction", "method"}) {
    on_notify(harness.element(), name, [&, name] { seen.push_back(harness.get(name)); });
  }
  harness.set("video-direction=90r");
  harness.process(sample_picture());
  harness.finish();
  std::sort(seen.begin(), seen.end());
  EXPECT_EQ(seen, (std::vector<std::string>{"90r", "clockwise", "horiz", "horizontal-flip"}));
  EXPECT_TRUE(one_says(harness.take_warnings(), "ownstream"));
}

TEST(Threads, DoNotGrowWithElements) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  std::deque<Harness> streams;
  const auto add_stream = [&] {
    Harness& harness = streams.emplace_back("gpuhistogram");
    harness.process(sample_picture());
    harness.next_message("gpuhistogram");
  };
  add_stream();
  const auto with_one = threads();
  while (streams.size() < 32) add_stream();
  EXPECT_LE(threads(), with_one + 4);
}

}  // namespace
}  // namespace support
