// gpuhistogram's messages, meta and chart.

#include "support/checks.hpp"

namespace support {
namespace {

using namespace reference;

constexpr const char* kName = "gpuhistogram";

const GstStructure* meta_of(GstBuffer* buffer) {
  GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer, "GpuHistogramMeta");
  return meta != nullptr ? gst_custom_meta_get_structure(meta) : nullptr;
}

std::vector<uint64_t> frames_reported(Harness& harness) {
  harness.finish();
  std::vector<uint64_t> frames;
  for (const auto& message : harness.take_messages(kName)) {
    frames.push_back(std::stoull(field_of(message.get(), "timestamp")) / kFrameTime);
  }
  return frames;
}

TEST(Histogram, FollowsEachProperty) {
  using Settings = HistogramSettings;
  const std::pair<const char*, void (*)(Settings&)> changes[] = {
      {"channels=luma", [](Settings& s) { s.channels = Channels::luma; }},
      {"region-x=5", [](Settings& s) { s.region.x = 5; }},
      {"region-y=7", [](Settings& s) { s.region.y = 7; }},
      {"channels=yuv", [](Settings& s) { s.channels = Channels::yuv; }},
      {"region-width=20", [](Settings& s) { s.region.width = 20; }},
      {"region-height=16000", [](Settings& s) { s.region.height = 16000; }},
      {"skip-transparent=true", [](Settings& s) { s.skip_transparent = true; }},
      {"channels=rgb", [](Settings& s) { s.channels = Channels::rgb; }},
      {"region-x=64", [](Settings& s) { s.region.x = 64; }}};
  for (const char* format : {"A420", "BGRA", "GRAY8", "I422_10LE"}) {
    Picture input = noise(format, 64, 48);
    if (input.format().has_alpha())
      input.components[3] = Plane::of(64, 48, [](int x, int y) { return x * y % 3; });
    Harness harness(kName);
    Settings settings;
    for (const auto& [properties, change] : changes) {
      harness.set(properties);
      change(settings);
      EXPECT_TRUE(same(harness.process(input), input));
      EXPECT_TRUE(reports(harness.next_message(kName).get(), histogram(input, settings)))
          << format << " after " << properties;
    }
  }
}

TEST(Histogram, MessageHasTheTimesOfItsFrame) {
  Harness harness(kName);
  harness.set_input(caps_of(sample_picture()));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.start = kFrameTime;
  segment.time = 1000;
  segment.base = 7;
  harness.send(gst_event_new_segment(&segment));
  harness.push(stamped(buffer_of(sample_picture()), 3));
  segment.base = GST_SECOND;  // The next segment may come before the device is done.
  harness.send(gst_event_new_segment(&segment));

  const auto message = harness.next_message(kName);
  const std::pair<const char*, GstClockTime> times[] = {{"timestamp", 3 * kFrameTime},
                                                        {"stream-time", 2 * kFrameTime + 1000},
                                                        {"running-time", 2 * kFrameTime + 7},
                                                        {"duration", kFrameTime}};
  for (const auto& [name, want] : times) {
    GstClockTime got = 0;
    EXPECT_TRUE(gst_structure_get_clock_time(message.get(), name, &got)) << name;
    EXPECT_EQ(got, want) << name;
  }
}

TEST(Histogram, MessagesKeepTheirOrderAndPrecedeTheEnd) {
  Harness harness(kName);
  const Picture pictures[] = {scene("NV12", 640, 360), flat("NV12", 640, 360, 0xff4080c0),
                              noise("NV12", 640, 360)};
  const reference::Histogram counts[] = {histogram(pictures[0]), histogram(pictures[1]),
                                         histogram(pictures[2])};
  harness.set_input(caps_of(pictures[0]));
  const Owned<GstBuffer> buffers[] = {buffer_of(pictures[0]), buffer_of(pictures[1]), buffer_of(pictures[2])};
  for (int frame = 0; frame < 20; ++frame) harness.push(own(gst_buffer_copy(buffers[frame % 3].get())));
  harness.finish();
  const auto messages = harness.take_messages(kName);
  ASSERT_EQ(messages.size(), 20);
  for (int frame = 0; frame < 20; ++frame)
    EXPECT_TRUE(reports(messages[frame].get(), counts[frame % 3])) << frame;
}

TEST(Histogram, CountsOneFramePerInterval) {
  Harness harness("gpuhistogram interval=100000000");
  for (int frame = 0; frame < 11; ++frame) harness.push(sample_picture());
  EXPECT_EQ(frames_reported(harness), (std::vector<uint64_t>{0, 3, 5, 8, 10}));
  EXPECT_EQ(gst_harness_buffers_in_queue(harness.raw()), 11);
}

TEST(Histogram, IntervalStartsAfreshAfterASeekAndHoldsInReverse) {
  Harness harness("gpuhistogram interval=80000000");
  harness.set_input(caps_of(sample_picture()));
  for (const int frame : {100, 101}) harness.push(stamped(buffer_of(sample_picture()), frame));
  harness.next_message(kName);
  harness.send(gst_event_new_flush_start());
  harness.send(gst_event_new_flush_stop(TRUE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.rate = -1;
  segment.stop = 9 * kFrameTime;
  harness.send(gst_event_new_segment(&segment));
  for (const int frame : {9, 8, 7, 6, 5}) harness.push(stamped(buffer_of(sample_picture()), frame));
  EXPECT_EQ(frames_reported(harness), (std::vector<uint64_t>{9, 7, 5}));
}

TEST(Histogram, CountsEveryFrameThatHasNoTimestamp) {
  Harness harness("gpuhistogram interval=1000000000");
  harness.set_input(caps_of(sample_picture()));
  for (int frame = 0; frame < 3; ++frame) harness.push(buffer_of(sample_picture()));
  EXPECT_EQ(frames_reported(harness).size(), 3);
}

TEST(Histogram, PostsOnlyWhileAsked) {
  Harness harness(kName);
  for (const char* posting : {"true", "false", "false", "true"}) {
    harness.set(std::string("post-messages=") + posting);
    harness.push(sample_picture());
  }
  EXPECT_EQ(frames_reported(harness), (std::vector<uint64_t>{0, 3}));
}

TEST(Histogram, MessageHandlerMayUseTheElement) {
  Harness harness(kName);
  const auto bus = own(gst_bus_new());
  const auto on_message = [](GstBus*, GstMessage* message, gpointer) {
    const auto owned = own(message);
    if (!gst_message_has_name(message, kName)) return GST_BUS_DROP;
    GstStructure* stats = nullptr;
    g_object_get(message->src, "stats", &stats, nullptr);
    g_object_set(message->src, "channels", 1, nullptr);
    gst_structure_free(stats);

    return GST_BUS_DROP;
  };
  gst_bus_set_sync_handler(bus.get(), on_message, nullptr, nullptr);
  gst_element_set_bus(harness.bin(), bus.get());
  for (int frame = 0; frame < 8; ++frame) harness.push(sample_picture());
  harness.finish();
  EXPECT_EQ(harness.get("channels"), "luma");
}

TEST(Histogram, PassesTheVeryBufferThrough) {
  Harness harness(kName);
  harness.set_input(caps_of(sample_picture()));
  const auto input = buffer_of(sample_picture());
  const auto output = harness.process(own(gst_buffer_ref(input.get())));
  EXPECT_EQ(gst_buffer_peek_memory(output.get(), 0), gst_buffer_peek_memory(input.get(), 0));
  EXPECT_EQ(meta_of(output.get()), nullptr);
  harness.finish();
  EXPECT_EQ(harness.total("downloads"), 0);
}

TEST(HistogramMeta, HoldsTheMessageAndLeavesASharedBufferAlone) {
  Harness harness("gpuhistogram attach-meta=true");
  harness.set_input(caps_of(sample_picture()));
  const auto input = stamped(buffer_of(sample_picture()), 2);
  const auto output = harness.process(own(gst_buffer_ref(input.get())));
  EXPECT_EQ(meta_of(input.get()), nullptr);
  ASSERT_NE(meta_of(output.get()), nullptr);
  EXPECT_TRUE(reports(meta_of(output.get()), histogram(sample_picture())));

  const auto fields = own(gst_structure_copy(meta_of(output.get())));
  gst_structure_set_name(fields.get(), kName);
  EXPECT_TRUE(gst_structure_is_equal(fields.get(), harness.next_message(kName).get()));
}

TEST(HistogramMeta, NeedsNoMessageAndSurvivesLaterElements) {
  Harness harness("gpuhistogram attach-meta=true post-messages=false ! gpuflip ! gpugray");
  for (int seed = 0; seed < 4; ++seed) {
    const auto output = harness.process(harness.pooled(sample_picture("NV12", seed)));
    ASSERT_NE(meta_of(output.get()), nullptr);
    EXPECT_TRUE(reports(meta_of(output.get()), histogram(sample_picture("NV12", seed))));
  }
  EXPECT_TRUE(frames_reported(harness).empty());
}

TEST(HistogramMeta, IsThatOfTheLastElementToCount) {
  Harness harness("gpuhistogram attach-meta=true ! gpugray ! gpuhistogram attach-meta=true");
  const auto output = harness.process(harness.pooled(sample_picture()));
  ASSERT_NE(meta_of(output.get()), nullptr);
  EXPECT_TRUE(reports(meta_of(output.get()), histogram(gray(sample_picture(), "NV12"))));
}

double share_changed(const Picture& before, const Picture& after) {
  const std::vector<int> old_levels = luma(before).values;
  const std::vector<int> new_levels = luma(after).values;
  int changed = 0;
  for (size_t i = 0; i < old_levels.size(); ++i) changed += old_levels[i] != new_levels[i] ? 1 : 0;
  return changed / static_cast<double>(old_levels.size());
}

TEST(HistogramChart, IsDrawnWhileAskedForAndNeverCounted) {
  for (const char* format : {"NV12", "BGRx"}) {
    Harness harness(kName);
    const Picture input = scene(format, 640, 360);
    const auto draw = [&](const char* settings) {
      harness.set(settings);
      // The test keeps the frame too, so it must stay as it is.
      const auto buffer = harness.pooled(input);
      const auto output = harness.process(own(gst_buffer_ref(buffer.get())));
      EXPECT_TRUE(same(read_picture(buffer.get(), harness.output_caps().get()), input)) << settings;
      EXPECT_TRUE(reports(harness.next_message(kName).get(), histogram(input))) << settings;
      return read_picture(output.get(), harness.output_caps().get());
    };
    EXPECT_EQ(share_changed(input, draw("chart=none")), 0);
    const double corner = share_changed(input, draw("chart=corner"));
    EXPECT_TRUE(corner > 0.02 && corner < 0.25) << corner;
    const Picture full = draw("chart=full");
    EXPECT_GT(share_changed(input, full), 0.9);
    EXPECT_GT(share_changed(full, draw("scale=log")), 0.02);
    EXPECT_EQ(share_changed(input, draw("chart=none")), 0);
  }
}

TEST(HistogramChart, StaysOnTheFramesBetweenCounts) {
  Harness harness("gpuhistogram chart=full interval=1000000000");
  const Picture first = harness.process(scene("RGB", 320, 180));
  EXPECT_TRUE(same(harness.process(scene("RGB", 320, 180, 1)), first));
}

}  // namespace
}  // namespace support
