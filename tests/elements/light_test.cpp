// The output that HDR, encoders, added colour and formats that we lack lead to.
#include "support/checks.hpp"

namespace support {
namespace {

using reference::Transfer;

Picture hdr_picture(Transfer transfer, double peak = 1000) {
  Encoding encoding("P010_10LE", reference::Range::limited, reference::Matrix::bt2020);
  encoding.light = {transfer, true, peak};
  // Brighter than its source, so that it has highlights.
  Picture picture = relight(sample_picture("ARGB64"), encoding);
  for (int& luma : picture.components[0].values) luma += 150;
  return picture;
}

/// The caps of a chain's first element of ours, once a frame of these caps has gone through.
Owned<GstCaps> negotiated(const std::string& caps, const std::string& chain) {
  Pipeline pipeline("videotestsrc num-buffers=1 ! video/x-raw,width=64,height=48," + caps + " ! " + chain +
                    " ! fakesink");
  pipeline.run();
  return own(gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(pipeline.element())));
}

TEST(Light, ThePeakIsMaxCllOrElseTheDisplaysOrElse1000) {
  const std::string display = ",mastering-display-info=(string)1:1:1:1:1:1:1:1:20000000:1";
  const std::pair<std::string, double> cases[] = {
      {"", 1000},
      {",content-light-level=(string)400:100" + display, 400},
      {",content-light-level=(string)0:0" + display, 2000},
      {",content-light-level=(string)-4:x,mastering-display-info=(string)1:2", 1000},
      {",content-light-level=(int)400", 1000},
      {",content-light-level=(string)70000:1", 10000}};
  Harness harness("gpuscale", "video/x-raw,format=RGB");
  for (const auto& [fields, peak] : cases) {
    const Picture input = hdr_picture(Transfer::pq, peak);
    EXPECT_TRUE(same(harness.process(input, "colorimetry=bt2100-pq" + fields), relight(input, "RGB"), 2))
        << fields;
    EXPECT_EQ(field_of(harness.output_caps().get(), "colorimetry"), "sRGB");
    EXPECT_EQ(field_of(harness.output_caps().get(), "content-light-level"), "");
  }
}

class Lights : public ElementTest {};
FOR_EVERY_ELEMENT(Lights);

TEST_P(Lights, MayChangeAtAnyFrameAndAreMappedBeforeTheFilter) {
  Harness harness(filter().description(), "video/x-raw,format=P010_10LE,colorimetry=bt709");
  Harness mapper("gpuscale", "video/x-raw,format=P010_10LE,colorimetry=bt709");
  for (const auto& [transfer, name] :
       {std::pair(Transfer::pq, "bt2100-pq"), {Transfer::sdr, "bt2020"}, {Transfer::hlg, "bt2100-hlg"}}) {
    const std::string fields = std::string("colorimetry=") + name;
    const Picture sdr = mapper.process(hdr_picture(transfer), fields);
    EXPECT_TRUE(same(sdr, relight(hdr_picture(transfer), sdr.encoding), 8));
    EXPECT_TRUE(filtered(harness, sdr, harness.process(hdr_picture(transfer), fields))) << name;
    EXPECT_TRUE(filters(harness, sdr));
  }
}

TEST(Light, IsKeptUnlessDepthIsLostOrAnotherIsNamed) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"P010_10LE,colorimetry=bt2100-hlg", "format=NV12", "bt709"},
      {"P010_10LE,colorimetry=bt2100-hlg", "format=I420_10LE", "bt2100-hlg"},
      {"P010_10LE,colorimetry=bt2100-pq", "format=NV12,colorimetry={bt709,bt2100-hlg}", "bt709"},
      {"P010_10LE,colorimetry=bt2100-pq", "colorimetry={bt2020,bt709}", "bt709"},
      {"P010_10LE,colorimetry=bt2020", "format=NV12", "bt2020"},
      {"NV12,colorimetry=bt2100-hlg", "format=I420", "bt2100-hlg"}};
  for (const auto& [from, to, want] : cases)
    EXPECT_EQ(
        field_of(negotiated(std::string("format=") + from, std::string("gpuflip ! video/x-raw,") + to).get(),
                 "colorimetry"),
        want)
        << from << " to " << to;
}

TEST(Encoders, GetWhatTheirViewersCanShow) {
  REQUIRE_ELEMENTS("x264enc vp9enc jpegenc");
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"YUY2", "queue ! x264enc", "I420"},
      {"BGRx", "video/x-raw,width=64 ! tee ! x264enc", "I420"},
      {"NV12", "x264enc", "NV12"},
      {"P010_10LE", "x264enc", "I420"},
      {"BGRx", "video/x-raw,format=Y444 ! x264enc", "Y444"},
      {"YUY2", "vp9enc", "I420"},
      {"Y444_12LE", "vp9enc", "I420_10LE"},
      {"RGB", "jpegenc", "Y444"},
      {"GRAY8", "jpegenc", "GRAY8"},
      {"YUY2", "fakesink async=false videotestsrc num-buffers=1 ! x264enc", "YUY2"}};
  for (const auto& [from, chain, want] : cases)
    EXPECT_EQ(field_of(negotiated(std::string("format=") + from, std::string("gpuflip ! ") + chain).get(),
                       "format"),
              want)
        << from << " to " << chain;

  const char* hdr = "format=P010_10LE,colorimetry=bt2100-pq";
  EXPECT_EQ(field_of(negotiated(hdr, "gpuflip ! x264enc").get(), "colorimetry"), "bt709");
  EXPECT_EQ(field_of(negotiated(hdr, "gpuflip ! vp9enc").get(), "colorimetry"), "bt2100-pq");
  EXPECT_EQ(field_of(negotiated(hdr, "gpuflip ! queue ! jpegenc").get(), "colorimetry"), "1:4:5:1");
  EXPECT_EQ(field_of(negotiated("format=I420", "gpuflip ! video/x-raw,colorimetry=bt601 ! jpegenc").get(),
                     "colorimetry"),
            "bt601");
}

TEST(Encoders, GetAStillThatLasts) {
  REQUIRE_ELEMENTS("x264enc");
  for (const auto& [consumer, want] :
       {std::pair("x264enc", GST_SECOND / 25), {"queue", GST_CLOCK_TIME_NONE}}) {
    Pipeline pipeline(std::string("videotestsrc ! video/x-raw,framerate=0/1 ! gpuflip ! ") + consumer +
                      " ! fakesink");
    GstClockTime duration = 0;
    watch_output(pipeline.element(), [&](GstBuffer* buffer) { duration = GST_BUFFER_DURATION(buffer); });
    pipeline.run();
    EXPECT_EQ(duration, want) << consumer;
  }
}

TEST(GrayInput, LeavesInColourWhileColourIsAdded) {
  for (const auto& [element, adding, plain] : {std::tuple("gpucanny", "mode=overlay", "mode=edges"),
                                               {"gpuhistogram", "chart=corner", "chart=none"}}) {
    Harness harness(element);
    for (const bool adds : {false, true, false}) {
      harness.set(adds ? adding : plain);
      EXPECT_EQ(harness.process(sample_picture("GRAY8")).format().name, adds ? "BGRx" : "GRAY8") << element;
    }
  }
}

TEST(DvInput, LeavesAsFourTwoTwo) {
  const Picture input = reference::noise("Y41B", 50, 6);
  EXPECT_TRUE(same(Harness("gpuscale").process(input), convert(input, "Y42B")));
}

TEST(AFormatThatWeLack, IsNamedWithItsRemedy) {
  const std::string source = "videotestsrc num-buffers=1 ! video/x-raw,format=YUV9 ! ";
  for (const char* chain : {"gpuflip ! fakesink", "queue ! gpuflip ! fakesink"}) {
    Pipeline pipeline(source + chain);
    pipeline.run();
    EXPECT_TRUE(one_says(pipeline.take_errors(), "YUV9 is not supported. Put videoconvert")) << chain;
  }
  Pipeline remedied(source + "videoconvert ! gpuflip ! fakesink");
  remedied.run();
  EXPECT_EQ(remedied.total("frames"), 1);
}

}  // namespace
}  // namespace support
