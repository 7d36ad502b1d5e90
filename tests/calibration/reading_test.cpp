// The values that each format, key and spelling gives.
#include "support.hpp"

namespace gpufilters::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<double> distortion_in(const std::string& lines) {
  return parse_calibration(kCamera + lines).distortion;
}

std::pair<int, int> size_in(const std::string& lines) {
  const Calibration calibration = parse_calibration(kLens + lines);
  return {calibration.width, calibration.height};
}

class Sample : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Each, Sample, testing::ValuesIn(sample_names()),
                         [](const auto& info) { return replaced(replaced(info.param, ".", "_"), "-", "_"); });

TEST_P(Sample, IsRead) { EXPECT_EQ(read_calibration(CALIBRATION_SAMPLES "/" + GetParam()), kSample); }

TEST_P(Sample, IsReadWithAnyLineEndAndEncoding) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = replaced(sample(GetParam()), "\n", line_end);
    EXPECT_EQ(parse_calibration(text), kSample);
    for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE"})
      EXPECT_EQ(parse_calibration(encoded(text, encoding)), kSample) << encoding;
  }
}

TEST_P(Sample, IsReadAsPastedFromAWebPage) {
  EXPECT_EQ(parse_calibration("\n" + replaced(sample(GetParam()), " ", "\u00a0")), kSample);
}

TEST(Dialect, OldOpenCvWritesNoDocumentStart) {
  EXPECT_EQ(parse_calibration(replaced(sample("opencv.yml"), "1.0\n---", "1.0")), kSample);
}

TEST(Dialect, ADateMayBeInAnOldCodePage) {
  for (const char* name : {"opencv.yml", "opencv.json", "opencv.xml"})
    EXPECT_EQ(parse_calibration(replaced(sample(name), "Friday", "M\xe4rz")), kSample) << name;
}

TEST(Dialect, JsonMayHaveTabsAndControlCharacters) {
  const std::string text = replaced(replaced(sample("opencv.json"), "    ", "\t"), "Friday", "\x01");
  EXPECT_EQ(parse_calibration("\t" + text + "\t\n"), kSample);
}

TEST(Dialect, ACommentHidesNoKeyAndAddsNone) {
  const std::string lens = R"("K": [5, 0, 3, 0, 5, 2, 0, 0, 1], "D": [0.1]})";
  EXPECT_TRUE(parse_calibration("{/* a */ \"fisheye_model\": 1, " + lens).is_fisheye);
  EXPECT_TRUE(parse_calibration("{from: file://a/*.png, fisheye_model: 1,\n" + lens).is_fisheye);
  EXPECT_TRUE(parse_calibration(R"({"a": "\\", "b": "//", "fisheye_model": 1, )" + lens).is_fisheye);
  EXPECT_FALSE(parse_calibration("// a\n{ // \"fisheye_model\": 1,\n" + lens).is_fisheye);
}

TEST(Dialect, CompactJsonMayHaveNumbersAsKeys) {
  EXPECT_THAT(parse_calibration(R"({"a":1,"280":2,"K":[5,0,3,0,5,2,0,0,1],"D":[0.5]})").distortion,
              ElementsAre(0.5));
}

TEST(Dialect, XmlHasNestedLists) {
  const Calibration calibration = parse_calibration(
      "<a><K><_>5 0 3</_><_>0 6 2</_><_><![CDATA[0 0 1]]></_></K><D>0.5 <!-- 7 --> 0.25</D></a>");
  EXPECT_EQ(calibration, (Calibration{.camera = {5, 6, 3, 2}, .distortion = {0.5, 0.25}}));
}

TEST(Keys, TheCameraHasSeveralNames) {
  for (const std::string key : {"camera_matrix", "cameraMatrix", "Camera_Matrix", "K", "k", "M1", "m_1"})
    EXPECT_EQ(parse_calibration(replaced(kLens, "K", key)).camera, kSample.camera) << key;
}

TEST(Keys, TheDistortionHasSeveralNames) {
  for (const std::string key : {"distortion_coefficients", "DistortionCoefficients", "dist_coeffs",
                                "distCoeffs", "dist_coeff", "D", "d", "D1"})
    EXPECT_THAT(distortion_in(key + ": [0.5, -1e-3]"), ElementsAre(0.5, -0.001)) << key;
}

TEST(Keys, TheFullerNameCounts) {
  EXPECT_THAT(distortion_in("d: 7\nD: 8\ndist_coeffs: [0.5]\nD1: [0.25]"), ElementsAre(0.5));
  EXPECT_EQ(size_in("width: 9\nheight: 6\nimage_width: 64\nimage_height: 48"), std::pair(64, 48));
}

TEST(Keys, OthersMayHoldAnything) {
  EXPECT_EQ(parse_calibration(kLens + "a: !!binary AAAA\nb: {xi: 1, K: 2}\n? [c]\n: .nan\n"),
            parse_calibration(kLens));
}

TEST(Camera, SkewIsIgnored) {
  EXPECT_EQ(parse_calibration(replaced(kLens, "530, 0", "530, 0.7")).camera, kSample.camera);
}

TEST(Distortion, ZerosPastTheModelAreDropped) {
  EXPECT_THAT(distortion_in("D: [1, 2, 3, 4, 5, 6, 7, 0, 0, 0, 0, 0, 0, 0]"),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 0));
  EXPECT_THAT(distortion_in("fisheye_model: 1\nD: [1, 2, 3, 4, 0]"), ElementsAre(1, 2, 3, 4));
}

TEST(Distortion, MayBeAnEmptyList) {
  EXPECT_THAT(distortion_in("D: []"), IsEmpty());
  EXPECT_THAT(distortion_in("D: {rows: 1, cols: 0, data: []}"), IsEmpty());
}

TEST(Distortion, MayBeAColumnOrChannels) {
  EXPECT_THAT(distortion_in("D: [[0.5], ['+2']]"), ElementsAre(0.5, 2));
  EXPECT_THAT(distortion_in("D: {rows: 1, cols: 1, dt: 2d, data: [0.5, 2]}"), ElementsAre(0.5, 2));
}

TEST(Distortion, BareCommasPassWhereTheyAreClear) {
  EXPECT_THAT(distortion_in("D: [0,0,0,0]"), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(distortion_in("D: [0.5,0,0,0.25]"), ElementsAre(0.5, 0, 0, 0.25));
  EXPECT_THAT(distortion_in("D: [0.5, 0,0,0]"), ElementsAre(0.5, 0, 0, 0));
  EXPECT_THAT(distortion_in("D: {rows: 1, cols: 2, data: [0,5]}"), ElementsAre(0, 5));
}

TEST(Lens, IsAFisheyeByEitherKey) {
  for (const char* lines :
       {"distortion_model: equidistant", "distortion_model: Fisheye", "fisheye_model: 1",
        "fisheye_model: 1.0", "fisheyeModel: True", "distortion_model: ''\nfisheye_model: 1"})
    EXPECT_TRUE(parse_calibration(kLens + lines).is_fisheye) << lines;
}

TEST(Lens, IsOtherwiseAPinhole) {
  for (const char* lines : {"", "distortion_model: plumb_bob", "distortion_model: rational_polynomial",
                            "distortion_model:", "distortion_model: none", "fisheye_model: 0"})
    EXPECT_FALSE(parse_calibration(kLens + lines).is_fisheye) << lines;
}

TEST(Size, HasThreeForms) {
  for (const char* lines : {"imageWidth: 64\nimageHeight: 48", "height: 48.0\nwidth: '64'",
                            "camera_resolution: [64,48]", "width: 9\ncameraResolution: {data: [64, 48]}"})
    EXPECT_EQ(size_in(lines), std::pair(64, 48)) << lines;
}

TEST(Size, IsZeroIfNotGiven) {
  for (const char* lines : {"", "width: 0\nheight: 0", "roi: {width: 64, height: 48}"})
    EXPECT_EQ(size_in(lines), std::pair(0, 0)) << lines;
}

}  // namespace
}  // namespace gpufilters::test
