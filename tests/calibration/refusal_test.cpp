// Each text that is refused, and the cause that its message names.
#include <chrono>

#include "support.hpp"

namespace gpufilters::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

struct Fault {
  std::string name;
  std::string text;
  std::string message;  ///< A regular expression.
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

const Fault kFaults[] = {
    {"Empty", "", "empty.*camera_matrix"},
    {"Blank", "\ufeff \r\n\u00a0", "empty"},
    {"Binary", std::string("PK\3\4\0", 5), "not text"},
    {"Compressed", "\x1f\x8b\x08", "gunzip"},
    {"HalfOfUtf16", encoded(kLens, "UTF-16LE") + "a", "broken UTF-16"},
    {"RosIni", "# oST version 5.0 parameters\n\n[image]\n\nwidth\n640\n", "INI.*ost.yaml"},
    {"Prose", "Hello", "no camera_matrix"},
    {"OpenBracket", kCamera + "D: [0.1", "^Line 2: .*at its end.*from line 2"},
    {"Tab", "# süd\nK:\n\tdata: 1", "^Line 3: .*at a tab"},
    {"Fence", "```yaml\n" + kLens, "^Line 1: .*\"```yaml\""},
    {"ControlCharacter", kLens + "a: \x01", "^Line 3: .*control characters"},
    {"JsonWithoutComma", "{\n/* a\nb */\n\"a\": [1] \"b\": 2}", "^Line 4: .*not valid YAML or JSON"},
    {"XmlCutShort", sample("opencv.xml").substr(0, 300), "not valid XML.*line [0-9]+"},
    {"XmlWithAWrongEnd", "<a>\n<K>1</D></a>", "not valid XML.*line 2"},

    {"NoCamera", kDistortion, "no camera_matrix.*K, M1"},
    {"NoCameraInXml", "<a><D>0.1</D></a>", "no camera_matrix"},
    {"CameraBelowTheTop", "left:\n  " + kCamera + "  " + kDistortion, "no camera_matrix.*top level"},
    {"ShortCamera", kDistortion + "K: [530, 528, 330, 236]", "^Line 2: K has 4 numbers"},
    {"Uncalibrated", "K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "focal length"},
    {"NegativeFocalLength", replaced(kLens, "528", "-528"), "focal length"},
    {"Transposed", "K: [530, 0, 0, 0, 528, 0, 330, 236, 1]", "transpose"},
    {"TwoCameras", kLens + replaced(kCamera, "K: [530", "k: [531"), "^Line 3: k differs from K in line 1"},
    {"NoData", "K: {rows: 3, cols: 3}", "K has no data"},
    {"TwoData", "K:\n  data: [1]\n  data: [2]", "^Line 3: K has data twice"},
    {"KeysInAList", "K: [{fx: 1}]", "K has keys where values belong"},
    {"HugeCamera", "K: {data: [" + repeated("1, ", 500) + "]}", "K has over 128 parts"},

    {"NoDistortion", kCamera, "no distortion_coefficients"},
    {"BlankDistortion", kCamera + "D:", "^Line 2: D has an empty value"},
    {"LostTerm", replaced(sample("ros.yaml"), "0.002000, ", ""), "^Line 14: .*4 numbers.*rows and cols"},
    {"TwoRows", kCamera + "D: [[1, 2, 3, 4], [5, 6, 7, 8]]", "several rows and columns"},
    {"TwoStatedRows", kCamera + "D: {rows: 2, cols: 2, data: [1, 2, 3, 4]}", "several rows and columns"},
    {"ThinPrism", kCamera + "D: [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0]", "past the eighth"},
    {"FifthFisheyeTerm", kCamera + "fisheye_model: 1\nD: [0, 0, 0, 0, 0.1]", "past the fourth"},
    {"Omnidirectional", kLens + "xi: 1.2", "^Line 3: xi .*omnidirectional"},
    {"UnknownModel", kLens + "distortion_model: double_sphere", "^Line 3: .*\"double_sphere\""},
    {"ListOfModels", kLens + "distortion_model: [a, b]", "several values"},
    {"TwoModels", kLens + "distortion_model: plumb_bob\nfisheye_model: 1", "^Line 4: .*contradicts"},

    {"Base64InYaml", "K:\n  data: !!binary |\n    MWQg\n", "^Line 2: K is base64"},
    {"Base64InJson", R"({"K": {"data": "$base64$MWQg"}})", "K is base64"},
    {"Base64InXml", "<a><K>\n<data type_id=\"binary\">\nMWQg\n</data></K></a>", "^Line 2: K is base64"},

    {"NotANumber", kCamera + "D: [0,\n  .Nan]", "^Line 3: D has \".Nan\""},
    {"Overflow", kCamera + "D: [1e999]", "not a finite number"},
    {"Hexadecimal", kCamera + "D: [0x10]", "\"0x10\""},
    {"NullInANumber", kCamera + R"(D: ["1\02"])", "not a finite number"},
    {"NoCommas", kCamera + "D: [0.1 0.2]", "\"0.1 0.2\""},
    {"LongWord", kCamera + "D: a" + repeated("ü", 500), "ü\\.\\.\\.\""},
    {"DecimalCommas", kCamera + "D: [-0,27, 0,04]", "^Line 2: .*decimal comma"},
    {"OneDecimalComma", kCamera + "D: [-0.27,\n  4,1e-2]", "^Line 3: .*decimal comma"},
    {"DecimalCommaInZero", kCamera + "D: [-0.27, 0,0, 0.1]", "decimal comma"},
    {"CompactDecimalComma", kCamera + "D: [-0,27,0.04]", "decimal comma"},
    {"DecimalCommaInTheCamera", replaced(kLens, "330.5", "330,5"), "10 numbers.*decimal comma"},
    {"DecimalCommaInABlock", kCamera + "D:\n- 0,27", "^Line 3: .*\"0,27\".*decimal point"},
    {"DecimalCommaInXml", replaced(sample("opencv.xml"), "0.002", "0,002"), "^Line 20: .*decimal point"},

    {"OneSide", kLens + "image_height: 480", "^Line 3: image_height is only one side"},
    {"ZeroSide", kLens + "width: 640\nheight: 0", "One side of the image is 0"},
    {"NegativeSide", kLens + "width: -640\nheight: 480", "width is not a size"},
    {"FractionalSide", kLens + "width: 1.280\nheight: 720", "width is not a size"},
    {"CommaInThousands", R"({"width": 1,280, "height": 720})", "comma before 280"},
    {"HugeSide", kLens + "width: 1\nheight: 3000000000", "^Line 4: height is not a size"},
    {"ThreeSides", kLens + "camera_resolution: [640, 480, 3]", "camera_resolution is not a size"},

    {"NestedAliases", "a: &a [1, 1]\nb: &b [[*a, *a]]\nc: &c [*b, *b]\n" + kLens,
     "^Line 3: .*further aliases"},
    {"AliasInsideItsAnchor", "K: &a [*a]", "no finished anchor"},
    {"ManyAliases", "a: &a 1\nb: [" + repeated("*a, ", 1000) + "]", "over 1000 anchors and aliases"},
    {"MergeKey", "a: &a {fisheye_model: 1}\n<<: *a\n" + kLens, "^Line 2: .*merge key"},
};

class Refusal : public testing::TestWithParam<Fault> {};
INSTANTIATE_TEST_SUITE_P(Each, Refusal, testing::ValuesIn(kFaults),
                         [](const auto& info) { return info.param.name; });

TEST_P(Refusal, NamesItsCause) {
  EXPECT_THAT(refusal_of(GetParam().text), ContainsRegex(GetParam().message));
}

/// Valid files that nest `depth` deep, counting the top level.
std::vector<std::string> nested_files(int depth) {
  const auto nest = [&](const char* start, const char* end) {
    return repeated(start, depth - 1) + "1" + repeated(end, depth - 1);
  };
  return {kLens + "a: " + nest("[", "]"), kLens + "a: " + nest("{a: ", "}"), kLens + "a:\n" + nest("- ", ""),
          "<a><K>5 0 3 0 5 2 0 0 1</K><D>0</D>" + nest("<b>", "</b>") + "</a>"};
}

TEST(Limits, NestingEndsAt64) {
  for (const std::string& text : nested_files(64)) EXPECT_NO_THROW(parse_calibration(text)) << text;
  for (const std::string& text : nested_files(65)) EXPECT_THAT(refusal_of(text), HasSubstr("over 64 deep"));
}

// Left to itself, libyaml takes minutes over either of the next two.
constexpr std::chrono::seconds kAtOnce{10};

TEST(Limits, DeepNestingIsRefusedAtOnce) {
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& text : nested_files(200'000))
    EXPECT_THAT(refusal_of(text), HasSubstr("over 64 deep"));
  EXPECT_LT(std::chrono::steady_clock::now() - start, kAtOnce);
}

TEST(Limits, ManyDirectivesTakeNoTime) {
  std::string text;
  for (int i = 0; i < 200'000; ++i) text += "%TAG !" + std::to_string(i) + (i % 2 ? "! a\n" : "! a\u2028");
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(parse_calibration(text + "---\n" + kLens), parse_calibration(kLens));
  EXPECT_LT(std::chrono::steady_clock::now() - start, kAtOnce);
}

}  // namespace
}  // namespace gpufilters::test
