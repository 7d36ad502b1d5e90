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

bool is_fisheye(const std::string& text) { return parsed(text).model == Model::Fisheye; }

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

TEST(Dialect, JsonMayHaveTabs) {
  EXPECT_EQ(parse_calibration(replaced(sample("opencv.json"), "    ", "\t")), kSample);
}

TEST(Dialect, AColonNeedsNoSpace) {
  EXPECT_EQ(size_in("Viewer.Size:2\nnote: at ten, room:3\nimage_size: { width:640, height:480 }"),
            std::pair(640, 480));
  EXPECT_THAT(distortion_in("D:\n  data:[0.5]"), ElementsAre(0.5));
}

TEST(Dialect, ACommentHidesNoKeyAndAddsNone) {
  const std::string lens = R"("K": [5, 0, 3, 0, 5, 2, 0, 0, 1], "D": [0.1]})";
  EXPECT_TRUE(is_fisheye("{/* a */ \"fisheye_model\": 1, " + lens));
  EXPECT_TRUE(is_fisheye("{from: file://a/*.png, fisheye_model: 1,\n" + lens));
  EXPECT_TRUE(is_fisheye(R"({"a": "\\", "b": "//", "fisheye_model": 1, )" + lens));
  EXPECT_FALSE(is_fisheye("// a\n{ // \"fisheye_model\": 1,\n" + lens));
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
  EXPECT_EQ(size_in("width: 9\nheight: 6\nimage_width: 640\nimage_height: 480"), std::pair(640, 480));
}

TEST(Keys, OthersMayHoldAnything) {
  EXPECT_EQ(
      parse_calibration(
          kLens +
          "a: !!binary AAAA\nb: {xi: 1, K: 2, matrix: [1, 2]}\nmodel: C920\nsize: large\n? [c]\n: .nan\n"),
      parse_calibration(kLens));
}

TEST(Camera, HasItsSkew) { EXPECT_EQ(parsed(replaced(kLens, "530, 0", "530, 0.7")).skew, 0.7); }

TEST(Distortion, ZerosPastTheModelAreDropped) {
  EXPECT_THAT(distortion_in("D: [1." + repeated(", 0", 20) + "]"), testing::SizeIs(14));
  EXPECT_THAT(distortion_in("fisheye_model: 1\nD: [1., 2., 3., 4., 0]"), ElementsAre(1, 2, 3, 4));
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
    EXPECT_TRUE(is_fisheye(kCamera + "D: [0.1]\n" + lines)) << lines;
}

TEST(Lens, IsOtherwiseAPinhole) {
  for (const char* lines : {"", "distortion_model: plumb_bob", "distortion_model: rational_polynomial",
                            "distortion_model:", "distortion_model: none", "fisheye_model: 0"})
    EXPECT_FALSE(is_fisheye(kCamera + "D: [0.1]\n" + lines)) << lines;
}

TEST(Size, HasManyForms) {
  for (const char* lines :
       {"imageWidth: 640\nimageHeight: 480", "height: 480.0\nwidth: '640'", "camera_resolution: [640,480]",
        "image_size: [640, 480]", "img_shape: [480, 640]", "shape: [480, 640, 3]", "DIM: [640, 480]",
        "resolution: {width: 640, height: 480}", "cols: 640\nrows: 480",
        "width: 9\ncameraResolution: {data: [640, 480]}"})
    EXPECT_EQ(size_in(lines), std::pair(640, 480)) << lines;
}

TEST(Size, IsZeroIfNotGiven) {
  for (const char* lines :
       {"", "width: 0\nheight: 0", "roi: {width: 640, height: 480}", "width: 9\nheight: 6",
        "cols: 9\nrows: 6", "board: {width: 600, height: 400}", "Viewer.Width: 800\nViewer.Height: 600"})
    EXPECT_EQ(size_in(lines), std::pair(0, 0)) << lines;
}

TEST(Lens, FourTermsAreAmbiguousUnlessTheyOrTheModelAreNamed) {
  const std::string four = kCamera + "D: [0.1, 0, 0, 0]\n";
  EXPECT_EQ(parsed(four).model, Model::Ambiguous);
  EXPECT_EQ(parsed(four + "model: C920").model, Model::Ambiguous);
  EXPECT_EQ(parsed(four + "camera_model: pinhole").model, Model::Pinhole);
  EXPECT_EQ(parsed(four + "camera_model: fisheye").model, Model::Fisheye);
  EXPECT_EQ(parsed(kCamera + "k1: 0.1\nk2: 0\np1: 0\np2: 0").model, Model::Unstated);
  EXPECT_EQ(parsed(kCamera + "k1: 0.1\nk2: 0\nk3: 0\nk4: 0").model, Model::Fisheye);
}

TEST(Lens, AFisheyeIsReadInEachToolsLayout) {
  const Calibration fisheye{.model = Model::Fisheye,
                            .camera = kSample.camera,
                            .distortion = {0.1, 0.2, 0.3, 0.4},
                            .width = 640,
                            .height = 480};
  const char* kalibr =
      "cam0: {camera_model: pinhole, intrinsics: [530, 528, 330.5, 236.25], resolution: [640, 480],\n"
      "  distortion_model: equidistant, distortion_coeffs: [0.1, 0.2, 0.3, 0.4]}";
  const char* vins =
      "%YAML:1.0\nmodel_type: KANNALA_BRANDT\nimage_width: 640\nimage_height: 480\n"
      "projection_parameters: {k2: 0.1, k3: 0.2, k4: 0.3, k5: 0.4, mu: 530, mv: 528, u0: 330.5, v0: 236.25}";
  const char* orb_slam =
      "Camera.type: KannalaBrandt8\nCamera1.fx: 530\nCamera1.fy: 528\nCamera1.cx: 330.5\nCamera1.cy: 236.25\n"
      "Camera1.k1: 0.1\nCamera1.k2: 0.2\nCamera1.k3: 0.3\nCamera1.k4: 0.4\nCamera.width: 640\nCamera.height: "
      "480";
  for (const char* text : {kalibr, vins, orb_slam}) EXPECT_EQ(parsed(text), fisheye) << text;
}

TEST(Cameras, EachIsChosenByItsKeyOrNumber) {
  const std::string first = "[530, 0, 330, 0, 528, 236, 0, 0, 1]";
  const std::string second = "[600, 0, 330, 0, 528, 236, 0, 0, 1]";
  const std::pair<std::string, const char*> files[] = {
      {"M1: FIRST\nD1: [0.1]\nM2: SECOND\nD2: [0.2]", "M2"},
      {"mtx_left: FIRST\nmtx_right: SECOND\ndist_left: [0.1]\ndist_right: [0.2]", "right"},
      {"LEFT.K: FIRST\nLEFT.D: [0.1]\nRIGHT.K: SECOND\nRIGHT.D: [0.2]", "RIGHT"},
      {"a: {cam0: {K: FIRST, D: [0.1]}, cam1: {K: SECOND, D: [0.2]}}", "cam1"},
      {"front: {K: FIRST, D: [0.1]}\nsüd: {K: SECOND, D: [0.2]}", "süd"},
      {"cameras: [{K: FIRST, D: [0.1]}, {K: SECOND, D: [0.2]}]", "1"},
      {"[image]\n[l]\ncamera matrix\n5 0 330 0 5 236 0 0 1\ndistortion\n0.1\n[r]\ncamera matrix\n600 0 330 0 "
       "5 236 0 0 1\ndistortion\n0.2",
       "r"}};
  for (const auto& [layout, key] : files) {
    const std::string text = replaced(replaced(layout, "FIRST", first), "SECOND", second);
    for (const char* choice : {"", "0"})
      EXPECT_THAT(parsed(text, choice).distortion, ElementsAre(0.1)) << text;
    for (const char* choice : {key, "1"}) {
      EXPECT_THAT(parsed(text, choice).distortion, ElementsAre(0.2)) << text;
      EXPECT_EQ(parsed(text, choice).camera[0], 600) << text;
    }
    for (const char* choice : {"2", "-1", "rear"})
      EXPECT_THAT(refusal_by([&] { return parsed(text, choice); }),
                  testing::HasSubstr("Set calibration-camera"));
  }
}

TEST(Cameras, NoneTakesAnothersModelOrSize) {
  const std::string lens = "K: [530, 0, 330, 0, 528, 236, 0, 0, 1], D: [0.1]";
  const Calibration second =
      parsed("a: {model: fisheye, width: 640, height: 480, " + lens + "}\nb: {" + lens + "}", "b");
  EXPECT_EQ(std::pair(second.model, second.width), std::pair(Model::Unstated, 0));
}

TEST(Size, FollowsRosRoiAndBinning) {
  const std::string sensor = kLens + "width: 640\nheight: 480\n";
  const std::string roi = "roi: {x_offset: 100, y_offset: 40, width: 400, height: 300}\n";
  const std::string binning = "binning_x: 2\nbinning_y: 4\n";
  const auto seen = [](const std::string& text) {
    const Calibration c = parsed(text);
    return std::tuple(c.camera, c.width, c.height);
  };
  using Four = std::array<double, 4>;
  EXPECT_EQ(seen(sensor + roi), std::tuple(Four{530, 528, 230.5, 196.25}, 400, 300));
  EXPECT_EQ(seen(sensor + binning), std::tuple(Four{265, 132, 165, 58.6875}, 320, 120));
  EXPECT_EQ(seen(sensor + roi + binning), std::tuple(Four{265, 132, 115, 48.6875}, 200, 75));
  EXPECT_EQ(seen(sensor + "roi: [9, 8, 600, 400]"), seen(sensor));
  EXPECT_EQ(seen(kLens + "width: 1280\nheight: 1920\n" + binning), seen(sensor));
}

}  // namespace
}  // namespace gpufilters::test
