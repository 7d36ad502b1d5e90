// Time as it really comes: stills, gaps, seeks, reverse play, late frames, and sources with few buffers.

#include <cstring>

#include "support/checks.hpp"

namespace support {
namespace {

class Timing : public ElementTest {};
FOR_EVERY_ELEMENT(Timing);

TEST_P(Timing, TimesOffsetsAndFlagsPassThrough) {
  Harness harness(filter().description());
  harness.set_input(caps_of(sample_picture()));
  auto input = stamped(buffer_of(sample_picture()), 7);
  GST_BUFFER_DTS(input.get()) = 5;
  GST_BUFFER_OFFSET(input.get()) = 11;
  GST_BUFFER_FLAG_SET(input.get(), GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER);
  const auto output = harness.process(std::move(input));
  EXPECT_EQ(output->pts, 7 * kFrameTime);
  EXPECT_EQ(output->duration, kFrameTime);
  EXPECT_EQ(output->dts, 5);
  EXPECT_EQ(output->offset, 11);
  EXPECT_TRUE(GST_BUFFER_FLAG_IS_SET(output.get(), GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER));
}

TEST_P(Timing, StillWithoutATimestamp) {
  Harness harness(filter().description());
  harness.set_input(caps_of(sample_picture(), "framerate=0/1"));
  const auto output = harness.process(buffer_of(sample_picture()));
  EXPECT_TRUE(filtered(harness, sample_picture(), read_picture(output.get(), harness.output_caps().get())));
  EXPECT_EQ(output->pts, GST_CLOCK_TIME_NONE);
  EXPECT_EQ(field_of(harness.output_caps().get(), "framerate"), "0/1");
}

TEST_P(Timing, SegmentInBytes) {
  Harness harness(filter().description());
  harness.set_input(caps_of(sample_picture()));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_BYTES);
  harness.send(gst_event_new_segment(&segment));
  EXPECT_TRUE(filters(harness, sample_picture()));
}

TEST_P(Timing, OneFrameRepeatedByImagefreeze) {
  REQUIRE_ELEMENTS("imagefreeze");
  // The first element puts the still in this plugin's memory, where working in place would spoil it.
  Pipeline pipeline(between_app_elements("gpuflip ! imagefreeze num-buffers=5 ! " + filter().description()));
  const std::vector<Picture> frames = pipeline.run({reference::flip(sample_picture(), "NV12")});
  EXPECT_EQ(frames.size(), 5);
  for (const Picture& frame : frames) EXPECT_TRUE(filtered(pipeline, sample_picture(), frame));
}

TEST_P(Timing, GapsPassInOrder) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  harness.send(gst_event_new_gap(kFrameTime, 3 * kFrameTime));
  EXPECT_TRUE(harness.last_event(GST_EVENT_GAP));

  // videorate marks the frames that it repeats like this; they are whole pictures.
  auto repeated = stamped(buffer_of(sample_picture("NV12", 1)), 4);
  GST_BUFFER_FLAG_SET(repeated.get(), GST_BUFFER_FLAG_GAP);
  EXPECT_TRUE(filters(harness, std::move(repeated), sample_picture("NV12", 1)));
}

TEST_P(Timing, LateFramesAreDroppedAndNotCounted) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  gst_harness_push_upstream_event(harness.raw(),
                                  gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 0, kFrameTime * 5 / 2));
  for (int late = 1; late <= 2; ++late) EXPECT_EQ(harness.push(sample_picture("NV12", late)), GST_FLOW_OK);
  EXPECT_TRUE(filters(harness, sample_picture("NV12", 3)));
  EXPECT_TRUE(harness.has_posted(GST_MESSAGE_QOS));
  EXPECT_EQ(harness.total("frames"), 2);
}

TEST_P(Timing, FlushingSeeksAndReversePlay) {
  // videotestsrc's ball moves with the frame number, so each frame shows where it is from.
  Pipeline pipeline(
      "videotestsrc pattern=ball ! video/x-raw,format=NV12,width=64,height=48,framerate=25/1 ! "
      "tee name=t ! queue ! " +
      filter().description() + " ! queue ! " + kAppSink +
      " max-buffers=2 t. ! queue ! appsink name=source sync=false max-buffers=2");
  ASSERT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
  const std::tuple<double, int, int> seeks[] = {{1, 50, 50}, {1, 3, 3}, {-1, 0, 20}, {1, 7, 7}};
  for (const auto& [rate, start, first] : seeks) {
    const GstClockTime stop = rate < 0 ? first * kFrameTime : GST_CLOCK_TIME_NONE;
    ASSERT_TRUE(gst_element_seek(pipeline.element("out"), rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, start * kFrameTime, GST_SEEK_TYPE_SET, stop));
    for (int step = 0; step < 4; ++step) {
      const auto input = pipeline.pull("source");
      const auto output = pipeline.pull();
      ASSERT_TRUE(input && output);
      EXPECT_EQ(gst_sample_get_buffer(output.get())->pts, gst_sample_get_buffer(input.get())->pts);
      EXPECT_EQ(gst_sample_get_segment(output.get())->rate, rate);
      EXPECT_TRUE(is_output_of(filter(), read_picture(input.get()), read_picture(output.get())));
    }
  }
}

TEST_P(Timing, PlaysOnAfterTheEndAndAFlush) {
  Harness harness(filter().description());
  EXPECT_TRUE(filters(harness, sample_picture()));
  harness.finish();
  harness.flush();
  EXPECT_TRUE(filters(harness, sample_picture("NV12", 1)));
}

// A pool that overwrites each buffer as soon as it has it back, as a camera does.
Owned<GstBufferPool> scribbling_pool(const Picture& picture, unsigned buffers) {
  static const GType type = g_type_register_static_simple(
      GST_TYPE_BUFFER_POOL, "ScribblingPool", sizeof(GstBufferPoolClass),
      [](gpointer pool_class, gpointer) {
        GST_BUFFER_POOL_CLASS(pool_class)->reset_buffer = [](GstBufferPool*, GstBuffer* buffer) {
          // Not through a map, which would spare a memory that someone still shares.
          std::memset(gst_mini_object_get_qdata(GST_MINI_OBJECT(buffer), g_quark_from_static_string("bytes")),
                      0x5a, gst_buffer_get_size(buffer));
        };
      },
      sizeof(GstBufferPool), nullptr, GTypeFlags{});
  auto pool = own(GST_BUFFER_POOL(gst_object_ref_sink(g_object_new(type, nullptr))));
  GstStructure* config = gst_buffer_pool_get_config(pool.get());
  gst_buffer_pool_config_set_params(config, nullptr, reference::pack(picture).size(), 0, buffers);
  EXPECT_TRUE(gst_buffer_pool_set_config(pool.get(), config) && gst_buffer_pool_set_active(pool.get(), TRUE));
  return pool;
}

Owned<GstBuffer> capture(GstBufferPool* pool, const Picture& picture) {
  GstBuffer* buffer = nullptr;
  EXPECT_EQ(gst_buffer_pool_acquire_buffer(pool, &buffer, nullptr), GST_FLOW_OK);
  write_picture(buffer, picture);
  GstMapInfo map;
  gst_buffer_map(buffer, &map, GST_MAP_READ);
  gst_mini_object_set_qdata(GST_MINI_OBJECT(buffer), g_quark_from_static_string("bytes"), map.data, nullptr);
  gst_buffer_unmap(buffer, &map);
  return own(buffer);
}

TEST_P(Timing, SourceWithTwoBuffersThatScribblesOnThem) {
  // The sink keeps every frame and reads them last, so only a conversion lets the histogram free its input.
  Harness harness(filter().description(), "video/x-raw,format=I420");
  const auto picture = [](int frame) { return reference::scene("NV12", 320, 240, frame % 3); };
  const auto pool = scribbling_pool(picture(0), 2);
  harness.set_input(caps_of(picture(0)));
  const std::vector<Picture> pictures = {picture(0), picture(1), picture(2)};
  for (int frame = 0; frame < 7; ++frame) {
    ASSERT_EQ(harness.push(capture(pool.get(), pictures[frame % 3])), GST_FLOW_OK);
  }
  for (int frame = 0; frame < 7; ++frame)
    EXPECT_TRUE(filtered(harness, pictures[frame % 3], harness.pull_picture()));
  gst_buffer_pool_set_active(pool.get(), FALSE);
}

TEST_P(Timing, GivesItsInputBackBeforeItAnswersADrainQuery) {
  Harness harness(filter().description());
  const Picture input = reference::scene("NV12", 320, 240);
  const auto pool = scribbling_pool(input, 1);
  harness.set_input(caps_of(input));
  harness.process(capture(pool.get(), input));
  harness.drain();

  GstBufferPoolAcquireParams at_once{};
  at_once.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT;
  GstBuffer* buffer = nullptr;
  EXPECT_EQ(gst_buffer_pool_acquire_buffer(pool.get(), &buffer, &at_once), GST_FLOW_OK);
  gst_clear_buffer(&buffer);
  gst_buffer_pool_set_active(pool.get(), FALSE);
}

}  // namespace
}  // namespace support
