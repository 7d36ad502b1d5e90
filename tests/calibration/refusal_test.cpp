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
    {"Blank", "\ufeff \r\n\u00a0", "no camera_matrix"},
    {"Compressed", std::string("\x1f\x8b\x08\0", 4), "not text.*Unpack"},
    {"HalfOfUtf16", encoded(kLens, "UTF-16LE") + "a", "not text"},
    {"Pickle", "\x80\x04\x95", "pickle.*numpy.savez"},
    {"Prose", "Hello", "no camera_matrix"},
    {"OpenBracket", kCamera + "D: [0.1", "^Line 3: .*expected ',' or ']'"},
    {"Tab", "# süd\nK:\n\tdata: 1", "^Line 3: .*indent with spaces"},
    {"ControlCharacter", kLens + "a: \x01", "control characters"},
    {"JsonWithoutComma", "{\n// a\n\"a\": [1] \"b\": 2}", "^Line 3: .*not valid YAML or JSON"},
    {"XmlCutShort", sample("opencv.xml").substr(0, 300), "not valid XML.*line [0-9]+"},
    {"XmlWithAWrongEnd", "<a>\n<K>1</D></a>", "not valid XML.*line 2"},

    {"NoCamera", kDistortion, "no camera_matrix.*K or mtx"},
    {"NoCameraInXml", "<a><D>0.1</D></a>", "no camera_matrix"},
    {"ShortCamera", kDistortion + "K: [530, 528, 330, 236]", "^Line 2: K does not have 9 numbers"},
    {"NoCentre", kDistortion + "fx: 530\nfy: 528", "^Line 2: fx is not enough"},
    {"Uncalibrated", "K: [0, 0, 0, 0, 0, 0, 0, 0, 0]", "focal length"},
    {"NegativeFocalLength", replaced(kLens, "528", "-528"), "focal length"},
    {"Transposed", "K: [530, 0, 0, 0, 528, 0, 330, 236, 1]", "transpose"},
    {"TwoCameras", kLens + replaced(kCamera, "K: [530", "k: [531"), "^Line 3: k differs from K in line 1"},
    {"TwoData", "K:\n  data: [1]\n  data: [2]", "^Line 3: data differs from data"},
    {"HugeCamera", "K: {data: [" + repeated("1, ", 500) + "]}", "K is not a short list"},

    {"NoDistortion", kCamera, "no distortion_coefficients"},
    {"BlankDistortion", kCamera + "D:", "^Line 2: D has \"\""},
    {"KeysInAList", kCamera + "D: [{a: 1}]", "D is not a short list"},
    {"LostTerm", replaced(sample("ros.yaml"), "0.002000, ", ""), "^Line 11: .*rows and cols"},
    {"TwoRows", kCamera + "D: [[1, 2, 3, 4], [5, 6, 7, 8]]", "several rows and columns"},
    {"TwoStatedRows", kCamera + "D: {rows: 2, cols: 2, data: [1, 2, 3, 4]}", "several rows and columns"},
    {"FifteenTerms", kCamera + "D: [" + repeated("0.1, ", 15) + "]", "more terms than its model"},
    {"FifthFisheyeTerm", kCamera + "fisheye_model: 1\nD: [0, 0, 0, 0, 0.1]", "more terms than its model"},
    {"Omnidirectional", kLens + "xi: 1.2", "^Line 3: xi .*omnidirectional"},
    {"UnknownModel", kLens + "distortion_model: spline", "^Line 3: .*\"spline\""},
    {"KalibrsDoubleSphere", "cam0: {camera_model: ds, intrinsics: [0, 0.5, 9, 9, 5, 5]}", "\"ds\", a model"},
    {"ListOfModels", kLens + "distortion_model: [a, b]", "several values"},
    {"TwoModels", kLens + "distortion_model: plumb_bob\nfisheye_model: 1", "^Line 4: .*contradicts"},
    {"OverriddenMerge", "a: &a {fisheye_model: 1}\n<<: *a\nfisheye_model: 0\n" + kLens, "differs"},

    {"Base64InYaml", "K:\n  data: !!binary |\n    MWQg\n", "^Line 1: K holds base64"},
    {"Base64InJson", R"({"K": {"data": "$base64$MWQg"}})", "K holds base64"},
    {"Base64InXml", "<a><K>\n<data type_id=\"binary\">\nMWQg\n</data></K></a>", "^Line 1: K holds base64"},
    {"DumpedArray", "mtx: !!python/object/apply:numpy\n  state: [1, !!binary MWQg]", "mtx holds .*tolist"},

    {"NotANumber", kCamera + "D: [0,\n  .Nan]", "^Line 2: D has \".Nan\""},
    {"Overflow", kCamera + "D: [1e999]", "finite numbers"},
    {"Hexadecimal", kCamera + "D: [0x10]", "\"0x10\""},
    {"NullInANumber", kCamera + R"(D: ["1\02"])", "finite numbers"},
    {"NoCommas", kCamera + "D: [0.1 0.2]", "\"0.1 0.2\""},
    {"LongWord", kCamera + "D: aa" + repeated("ü", 500), "ü\\.\\.\\.\""},
    {"DecimalCommas", kCamera + "D: [-0,27, 0,04]", "^Line 2: .*decimal comma"},
    {"OneDecimalComma", kCamera + "D: [-0.27,\n  4,1e-2]", "decimal comma"},
    {"CompactDecimalComma", kCamera + "D: [-0,27,0.04]", "decimal comma"},
    {"DecimalCommaInTheCamera", replaced(kLens, "330.5", "330,5"), "9 numbers.*decimal comma"},
    {"DecimalCommaInABlock", kCamera + "D:\n- 0,27", "\"0,27\".*decimal point"},
    {"DecimalCommaInXml", replaced(sample("opencv.xml"), "0.002", "0,002"), "^Line 15: .*decimal point"},

    {"OneSide", kLens + "image_height: 480", "^Line 3: image_height is not a size"},
    {"ZeroSide", kLens + "width: 640\nheight: 0", "width is not a size"},
    {"NegativeSide", kLens + "width: -640\nheight: 480", "width is not a size"},
    {"FractionalSide", kLens + "width: 1.280\nheight: 720", "width is not a size"},
    {"CommaInThousands", "{" + replaced(kLens, "\n", ", ") + "width: 1,280, height: 720}",
     "width is not a size"},
    {"HugeSide", kLens + "width: 640\nheight: 3000000000", "is not a size"},
    {"ThreeSides", kLens + "camera_resolution: [640, 480, 30]", "camera_resolution is not a size"},
    {"HalfABin", kLens + "binning_x: 1.5", "binning_x is not a count"},

    {"AliasInsideItsAnchor", "K: &a [*a]", "no finished anchor"},
    {"AliasesOfAliases", "a: &a {x: 1}\n" + repeated("a: &a {x: *a, y: *a}\n", 60), "over a million"},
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
