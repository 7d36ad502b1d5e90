// gpudeinterlace, and what every element does with an interlaced stream.
#include "support/checks.hpp"

namespace support {
namespace {

using reference::deinterlace;
using reference::noise;

constexpr const char* kTopFirst = "interlace-mode=interleaved,field-order=top-field-first";
constexpr GstClockTime kFieldTime = kFrameTime / 2;

class Deinterlace : public testing::Test {
 protected:
  void start(const std::string& settings, const std::string& fields = kTopFirst) {
    harness.emplace("gpudeinterlace " + settings);
    harness->set_input(caps_of(frames[0], fields));
  }

  void push(int number, guint flags = 0) {
    auto buffer = stamped(buffer_of(frames.at(number)), number);
    GST_BUFFER_FLAG_SET(buffer.get(), flags);
    ASSERT_EQ(harness->push(std::move(buffer)), GST_FLOW_OK);
  }

  /// Of field `index` in time of a frame, whose neighbours are given by their numbers, or -1.
  Picture field(int past, int now, int future, int index, bool is_top_first = true) const {
    const auto frame = [&](int number) { return number < 0 ? nullptr : &frames.at(number); };
    return deinterlace(frame(past), frames.at(now), frame(future), (index + (is_top_first ? 0 : 1)) % 2,
                       index == 1);
  }

  void expect_next(const Picture& want, GstClockTime start, GstClockTime duration = kFieldTime) {
    const auto buffer = harness->pull();
    EXPECT_TRUE(same(read_picture(buffer.get(), harness->output_caps().get()), want)) << start;
    EXPECT_EQ(std::pair(buffer->pts, buffer->duration), std::pair(start, duration));
    EXPECT_EQ(buffer->mini_object.flags & (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF), 0);
  }

  guint waiting() { return gst_harness_buffers_in_queue(harness->raw()); }

  const std::vector<Picture> frames = {sample_picture("NV12", 0), sample_picture("NV12", 1),
                                       sample_picture("NV12", 2)};
  std::optional<Harness> harness;
};

TEST_F(Deinterlace, GivesEveryFieldOneFrameLateAndUploadsEachFrameOnce) {
  const ScopedOwnMemory own_memory;
  start("");
  push(0);
  EXPECT_EQ(waiting(), 0);
  EXPECT_EQ(gst_harness_query_latency(harness->raw()), kFrameTime);
  push(1);
  push(2);
  harness->finish();
  EXPECT_EQ(field_of(harness->output_caps().get(), "framerate"), "50/1");
  EXPECT_EQ(field_of(harness->output_caps().get(), "interlace-mode"), "progressive");
  for (int i = 0; i < 6; ++i)
    expect_next(field(i / 2 - 1, i / 2, i < 4 ? i / 2 + 1 : -1, i % 2), i * kFieldTime);
  EXPECT_EQ(harness->total("uploads"), 3);
}

TEST_F(Deinterlace, FirstFieldsKeepTheRateAndTheOrderCanBeOverruled) {
  start("fields=first field-order=bottom-field-first");
  push(0);
  push(1);
  expect_next(field(-1, 0, 1, 0, false), 0, kFrameTime);
  EXPECT_EQ(field_of(harness->output_caps().get(), "framerate"), "25/1");
}

TEST_F(Deinterlace, PassesProgressiveVideoOnUnlessToldOtherwise) {
  const ScopedOwnMemory own_memory;
  start("", "");
  push(0);
  expect_next(frames[0], 0, kFrameTime);
  EXPECT_EQ(std::pair(harness->total("uploads"), gst_harness_query_latency(harness->raw())),
            std::pair(0UL, 0UL));
  harness->set("mode=interlaced");
  push(1);
  push(2);
  for (const int index : {0, 1}) expect_next(field(-1, 1, 2, index), kFrameTime + index * kFieldTime);
  harness->set("mode=disabled");
  push(0);
  expect_next(frames[2], 2 * kFrameTime, kFrameTime);
  expect_next(frames[0], 0, kFrameTime);
}

TEST_F(Deinterlace, HonoursTheFlagsOfAMixedStream) {
  start("", "interlace-mode=mixed");
  push(0, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_RFF);
  push(1);
  push(2, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  harness->finish();
  for (int i = 0; i < 3; ++i)
    expect_next(field(-1, 0, 1, i, false), kFrameTime * i / 3, kFrameTime * (i + 1) / 3 - kFrameTime * i / 3);
  for (int i = 0; i < 2; ++i) expect_next(frames[1], kFrameTime + i * kFieldTime);
  expect_next(field(-1, 2, -1, 0), 2 * kFrameTime, kFrameTime);
  EXPECT_EQ(waiting(), 0);
}

TEST_F(Deinterlace, LosesNoFieldAtADiscontinuityOrNewCapsAndForgetsAtAFlush) {
  start("");
  push(0);
  push(1, GST_BUFFER_FLAG_DISCONT);
  harness->set_input(caps_of(frames[0], "interlace-mode=interleaved"));
  for (int i = 0; i < 4; ++i) expect_next(field(-1, i / 2, -1, i % 2), i * kFieldTime);
  push(2);
  harness->flush();
  harness->finish();
  EXPECT_EQ(waiting(), 0);
}

TEST_F(Deinterlace, GivesBothFieldsTheMetasButOnlyTheFirstTheCaptions) {
  start("");
  auto buffer = stamped(buffer_of(frames[0]), 0);
  const std::array<guint8, 2> text{};
  gst_buffer_add_video_caption_meta(buffer.get(), GST_VIDEO_CAPTION_TYPE_CEA608_RAW, text.data(),
                                    text.size());
  gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 1, 2, 3, 4);
  ASSERT_EQ(harness->push(std::move(buffer)), GST_FLOW_OK);
  harness->finish();
  for (const guint captions : {1, 0}) {
    const auto output = harness->pull();
    EXPECT_EQ(gst_buffer_get_n_meta(output.get(), GST_VIDEO_CAPTION_META_API_TYPE), captions);
    EXPECT_EQ(gst_buffer_get_n_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  }
}

TEST_F(Deinterlace, WeavesAlternateFields) {
  harness.emplace("gpudeinterlace");
  harness->set_input(
      caps_of(frames[0], "interlace-mode=alternate").replace(0, 11, "video/x-raw(format:Interlaced)"));
  for (int i = 0; i < 5; ++i) {
    auto buffer = buffer_of(reference::field_of(frames[i / 2], i % 2));
    std::tie(buffer->pts, buffer->duration) = std::pair(i * kFieldTime, kFieldTime);
    GST_BUFFER_FLAG_SET(buffer.get(),
                        i % 2 == 0 ? GST_VIDEO_BUFFER_FLAG_TOP_FIELD : GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD);
    ASSERT_EQ(harness->push(std::move(buffer)), GST_FLOW_OK);
  }
  harness->finish();
  for (int i = 0; i < 4; ++i) expect_next(field(i / 2 - 1, i / 2, i < 2 ? 1 : -1, i % 2), i * kFieldTime);
  expect_next(field(-1, 2, -1, 0), 4 * kFieldTime);
}

TEST_F(Deinterlace, AsksUpstreamForHalfTheRate) {
  Pipeline pipeline(
      std::string("videotestsrc num-buffers=4 ! video/x-raw,interlace-mode=interleaved,format=NV12 ! "
                  "gpudeinterlace ! video/x-raw,framerate=60/1 ! ") +
      kAppSink);
  pipeline.run();
  EXPECT_EQ(pipeline.pull_all().size(), 8);
}

TEST_F(Deinterlace, TakesRawBytesWhoseCapsNameNoScan) {
  for (const char* chain : {"gpugray ! gpudeinterlace", "gpudeinterlace fields=first ! gpuflip"}) {
    Pipeline pipeline(std::string("fakesrc num-buffers=2 sizetype=fixed sizemax=16 filltype=zero ! ") +
                      "video/x-raw,format=GRAY8,width=4,height=4,framerate=25/1 ! " + chain + " ! " +
                      kAppSink);
    pipeline.run();
    EXPECT_EQ(pipeline.pull_all().size(), 2) << chain;
  }
}

TEST(Fields, AtHeightsSuchAs486HaveAnExtraChromaRow) {
  // A height of 6 has 4 chroma rows, as one of 8 has.
  const Picture taller = noise("NV12", 8, 8);
  const std::vector<uint8_t> whole = reference::pack(taller);
  std::vector<uint8_t> bytes(whole.begin(), whole.begin() + 48);
  bytes.insert(bytes.end(), whole.begin() + 64, whole.end());
  const auto through = [&](const char* chain, const char* downstream) {
    Harness harness(chain, downstream);
    harness.set_input(caps_of(Picture("NV12", 8, 6), kTopFirst));
    return bytes_of(harness.process(own(gst_buffer_new_memdup(bytes.data(), bytes.size()))).get());
  };
  EXPECT_EQ(through("gpuscale", "video/x-raw,format=Y444"),
            reference::pack(crop(by_fields(taller, "Y444", reference::convert), {0, 0, 8, 6})));
  EXPECT_EQ(through("gpuscale ! video/x-raw,format=Y444 ! gpuscale", "video/x-raw,format=NV12"), bytes);
  // P010 has no room for it, and the same field's last row serves.
  std::vector<uint8_t> repeated = bytes;
  std::copy_n(&bytes[56], 8, &repeated[72]);
  EXPECT_EQ(through("gpuscale ! video/x-raw,format=P010_10LE ! gpuscale", "video/x-raw,format=NV12"),
            repeated);
}

class Scans : public ElementTest {};
FOR_EVERY_ELEMENT(Scans);

TEST_P(Scans, MayChangeAtAnyFrame) {
  const Picture input = reference::scene("YUY2", 64, 48);
  Harness changing(filter().description()), interlaced(filter().description());
  const Picture of_fields = interlaced.process(input, kTopFirst);
  for (const bool is_mixed : {true, false}) {
    for (const bool has_fields : {true, false, true, false}) {
      changing.set_input(caps_of(input, is_mixed ? "interlace-mode=mixed" : has_fields ? kTopFirst : ""));
      auto buffer = buffer_of(input);
      if (has_fields)
        GST_BUFFER_FLAG_SET(buffer.get(), GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF);
      const auto output = changing.process(std::move(buffer));
      const Picture got = read_picture(output.get(), changing.output_caps().get());
      EXPECT_TRUE(has_fields ? same(got, of_fields) : is_output_of(filter(), input, got)) << is_mixed;
    }
  }
}

}  // namespace
}  // namespace support
