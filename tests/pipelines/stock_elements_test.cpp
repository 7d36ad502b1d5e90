// Whole pipelines with GStreamer's own decoders and encoders, and beside the elements that these replace.

#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

using reference::Direction;

std::string file_sink(const std::string& path) { return " ! filesink location=\"" + path + "\""; }
std::string file_source(const std::string& path) { return "filesrc location=\"" + path + "\" ! "; }

std::string moving_picture(int frames, const std::string& fields) {
  return "videotestsrc horizontal-speed=3 num-buffers=" + std::to_string(frames) + " ! video/x-raw," +
         fields + " ! ";
}

std::vector<Picture> frames_of(const std::string& description) {
  Pipeline pipeline(description + " ! " + kAppSink);
  pipeline.run();
  return pipeline.pull_all();
}

class Decoders : public ElementTest {
 protected:
  // The filter, fed by `decoding`, must give what the reference makes of the decoder's own frames.
  void expect_filtered(const std::string& encoding, const std::string& decoding,
                       const std::string& decoded_as) {
    Pipeline(encoding + file_sink(folder_ / "clip")).run();
    const std::vector<Picture> decoded = frames_of(file_source(folder_ / "clip") + decoding);
    ASSERT_FALSE(decoded.empty());
    EXPECT_EQ(to_string(decoded[0].encoding), decoded_as);

    Pipeline pipeline(file_source(folder_ / "clip") + decoding + " ! " + filter().description() + " ! " +
                      kAppSink);
    pipeline.run();
    const std::vector<Picture> outputs = pipeline.pull_all();
    ASSERT_EQ(outputs.size(), decoded.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      EXPECT_EQ(outputs[i].encoding, decoded[i].encoding);
      // The filters' own tests hold fields to the reference.
      EXPECT_TRUE(
          encoding.find("interlaced") == std::string::npos
              ? filtered(pipeline, decoded[i], outputs[i])
              : same(outputs[i],
                     Harness(filter().description()).process(decoded[i], "interlace-mode=interleaved")))
          << "frame " << i;
    }
  }

  void expect_h264(const std::string& fields, const std::string& options, const std::string& decoded_as) {
    REQUIRE_ELEMENTS("x264enc h264parse avdec_h264");
    expect_filtered(moving_picture(6, fields + ",chroma-site=jpeg") + "x264enc threads=1 " + options +
                        " ! video/x-h264,stream-format=byte-stream",
                    "h264parse ! avdec_h264", decoded_as);
  }

 private:
  ScratchFolder folder_;
};
FOR_EVERY_ELEMENT(Decoders);

TEST_P(Decoders, H264WithACodedSizeAboveItsOwn) {
  expect_h264("format=I420,width=162,height=122", "", "I420 limited bt601");
}

TEST_P(Decoders, FullRangeH264WithNoMatrix) {
  expect_h264("format=I420,width=64,height=48,colorimetry=1:4:0:0", "option-string=colormatrix=undef",
              "I420 full bt601");
}

TEST_P(Decoders, InterlacedH264) {
  expect_h264("format=I420,width=64,height=64,interlace-mode=interleaved", "interlaced=true",
              "I420 limited bt601");
}

TEST_P(Decoders, TenBitHighDynamicRangeH264) {
  expect_h264("format=I420_10LE,width=64,height=48,colorimetry=bt2100-pq", "", "I420_10LE limited bt2020");
}

TEST_P(Decoders, JpegOfAnOddSize) {
  REQUIRE_ELEMENTS("jpegenc jpegdec");
  expect_filtered(moving_picture(1, "format=I420,width=67,height=45") + "jpegenc", "jpegdec",
                  "I420 full bt601");
}

TEST_P(Decoders, SixteenBitPng) {
  REQUIRE_ELEMENTS("pngenc pngdec");
  expect_filtered(moving_picture(1, "format=GRAY16_BE,width=67,height=45") + "pngenc", "pngdec",
                  to_string(Encoding("GRAY16_BE")));
}

// avdec pushes copies of the frames that it keeps mapped, and at 322x242 asks for a pool with every frame.
TEST(SoftwareDecoder, NeedsLittleMemoryAndOneUploadPerFrame) {
  REQUIRE_ELEMENTS("x264enc h264parse avdec_h264");
  const ScopedOwnMemory own_memory;
  for (const char* size : {"width=320,height=240", "width=322,height=242"}) {
    SCOPED_TRACE(size);
    Pipeline pipeline(moving_picture(60, std::string("format=I420,") + size) +
                      "x264enc threads=1 bframes=0 speed-preset=ultrafast ! h264parse ! "
                      "avdec_h264 name=decoder max-threads=1 ! gpugray ! fakesink");
    int pools_asked_for = 0;
    const auto count = [](GstPad*, GstPadProbeInfo* info, gpointer counter) {
      if (GST_QUERY_TYPE(gst_pad_probe_info_get_query(info)) == GST_QUERY_ALLOCATION)
        ++*static_cast<int*>(counter);
      return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(
        own(gst_element_get_static_pad(pipeline.element("decoder"), "src")).get(),
        static_cast<GstPadProbeType>(GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH), count,
        &pools_asked_for, nullptr);
    pipeline.run();
    EXPECT_EQ(pipeline.total("uploads"), 60);
    EXPECT_LE(pools_asked_for, 3);
    EXPECT_LT(pipeline.total("pinned-memory"), 20 * 322 * 242 * 3 / 2);
  }
}

TEST(H264File, GoesThroughCannyIntoAnEncoderAndPlaysBack) {
  REQUIRE_ELEMENTS("x264enc mp4mux decodebin avdec_h264");
  const ScratchFolder folder;
  Pipeline(moving_picture(8, "format=I420,width=320,height=240") + "x264enc ! mp4mux" +
           file_sink(folder / "in.mp4"))
      .run();
  const std::string decoding = "decodebin force-sw-decoders=true";
  Pipeline(file_source(folder / "in.mp4") + decoding +
           " ! gpucanny ! x264enc pass=quant quantizer=10 ! mp4mux" + file_sink(folder / "out.mp4"))
      .run();

  const std::vector<Picture> sources = frames_of(file_source(folder / "in.mp4") + decoding);
  const std::vector<Picture> played = frames_of(file_source(folder / "out.mp4") + decoding);
  ASSERT_EQ(played.size(), 8);
  for (size_t i = 0; i < played.size(); ++i) {
    EXPECT_TRUE(same(played[i], canny(sources.at(i), sources.at(i).encoding), 24)) << "frame " << i;
  }
}

TEST(PhoneClip, ComesOutUprightOnce) {
  REQUIRE_ELEMENTS("x264enc mp4mux qtdemux avdec_h264");
  const ScratchFolder folder;
  Pipeline(moving_picture(3, "format=I420,width=64,height=48") + "x264enc ! mp4mux" +
           file_sink(folder / "clip.mp4"))
      .run();

  // A phone stores the turn as the track's matrix, which lies 44 bytes after the name of its header.
  char* contents = nullptr;
  gsize size = 0;
  ASSERT_TRUE(g_file_get_contents((folder / "clip.mp4").c_str(), &contents, &size, nullptr));
  std::string clip(own(contents).get(), size);
  const uint32_t quarter_turn[] = {0, 0x10000, 0, 0xffff0000, 0};
  for (size_t i = 0; i < std::size(quarter_turn); ++i)
    GST_WRITE_UINT32_BE(&clip.at(clip.rfind("tkhd") + 44 + 4 * i), quarter_turn[i]);
  ASSERT_TRUE(
      g_file_set_contents((folder / "clip.mp4").c_str(), clip.data(), static_cast<gssize>(size), nullptr));

  const std::string decoding = file_source(folder / "clip.mp4") + "qtdemux ! avdec_h264";
  const std::vector<Picture> stored = frames_of(decoding);
  const std::vector<Picture> shown =
      frames_of(decoding + " ! gpuflip video-direction=auto ! gpuflip video-direction=auto");
  ASSERT_EQ(shown.size(), 3);
  for (size_t i = 0; i < shown.size(); ++i) {
    EXPECT_TRUE(same(shown[i], flip(stored.at(i), stored.at(i).encoding, Direction::right_90)));
  }
}

testing::AssertionResult agrees_with_videoflip(const Picture& input, Direction direction, const Picture& ours,
                                               const Picture& theirs) {
  const reference::Format& format = input.format();
  const bool is_422 = format.chroma_width != format.chroma_height;
  if (!is_422) return same(ours, theirs);
  if (ours.components[0] != theirs.components[0])
    return testing::AssertionFailure() << ours << ": luma differs";
  // GStreamer 1.22 copies a packed row of odd width one chroma byte short.
  if (direction == Direction::identity && input.width % 2 != 0) return same(ours, input);
  if (!swaps_sides(direction)) return same(ours, theirs);
  // videoflip rounds the mean of two chroma samples down. In planar 4:2:2 only its 90r takes every mean.
  if (format.planes() == 1 || direction == Direction::right_90) return same(ours, theirs, 1);
  return same(ours, flip(input, input.encoding, direction));
}

TEST(Videoflip, GivesTheSameSamplesInEveryFormatAndDirection) {
  REQUIRE_ELEMENTS("videoflip");
  int compared = 0;
  for (int number = 0; number < 8; ++number) {
    const std::string setting = " video-direction=" + std::to_string(number);
    Harness ours("gpuflip" + setting);
    for (const reference::Format& format : reference::formats()) {
      for (const reference::Size size : {reference::Size{34, 18}, {33, 17}}) {
        Harness theirs("videoflip" + setting);
        const Picture input = reference::noise(format.name, size.width, size.height);
        if (!gst_pad_peer_query_accept_caps(theirs.raw()->srcpad, parse_caps(caps_of(input)).get())) continue;
        EXPECT_TRUE(agrees_with_videoflip(input, static_cast<Direction>(number), ours.process(input),
                                          theirs.process(input)))
            << setting;
        ++compared;
      }
    }
  }
  EXPECT_GE(compared, 8 * 2 * 23);
}

TEST(Edgedetect, GivesTheSamePicture) {
  REQUIRE_ELEMENTS("edgedetect");
  const Picture input = reference::scene("RGB", 320, 240);
  EXPECT_TRUE(same(Harness("gpucanny sigma=0 norm=l1 mode=mask").process(input),
                   Harness("edgedetect").process(input)));
}

}  // namespace
}  // namespace support
