// The reader of .cube files.
#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <regex>

#include "filters/cube_contract.hpp"
#include "reference/light.hpp"

namespace gpufilters::test {
namespace {

std::string refusal_of(const std::string& text) try {
  Cube::parse(text, "a.cube");
  return "";
} catch (const CubeError& error) {
  return error.what();
}

TEST(CubeFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = reference::Lut::sample(3, 4).text();
  const auto with = [&](const char* old, const char* replacement) {
    return std::regex_replace(clean, std::regex(old), replacement);
  };
  for (const std::string& text :
       {with("\n", "\r\n"), with("\n", "\r"), with(" ", "\t "), with("\n", "  \n\n "),
        with("\n", " # note\n"), with("LUT_3D_SIZE", "lut_3d_size"), with(" 1", " +1"), with("\n$", ""),
        "\xef\xbb\xbf" + clean,
        "# \xc9t\xe9\nTITLE \"1 # 2\"\nLUT_IN_VIDEO_RANGE\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n" +
            clean}) {
    const Cube got = Cube::parse(text, ""), want = Cube::parse(clean, "");
    EXPECT_EQ(got.table, want.table) << text;
    EXPECT_EQ(std::memcmp(&got.lut, &want.lut, sizeof got.lut), 0)
        << text;  // NOLINT(bugprone-suspicious-memory-comparison)
  }
}

TEST(CubeFile, ADomainBelongsToTheFirstTableAndARangeToItsOwn) {
  const std::string both = reference::Lut::sample(2, 3).text();
  const kernel::Lut adobe = Cube::parse("DOMAIN_MIN 0 0 -1\nDOMAIN_MAX 1 4 1\n" + both, "").lut;
  EXPECT_EQ(std::tuple(adobe.curves.scale[1], adobe.curves.offset[2], adobe.cube.scale[1]),
            std::tuple(0.5, 1, 32768));
  const kernel::Lut resolve = Cube::parse("LUT_1D_INPUT_RANGE 0 8\nLUT_3D_INPUT_RANGE -1 1\n" + both, "").lut;
  EXPECT_EQ(std::tuple(resolve.curves.scale[0], resolve.cube.scale[0], resolve.cube.offset[2]),
            std::tuple(0.25, 16384, 16384));
}

TEST(CubeFile, AFaultIsNamedWithItsLine) {
  const std::string head = "LUT_1D_SIZE 2\r\n0 0 0\r\n";
  const std::pair<std::string, const char*> cases[] = {
      {"", "a.cube:1: there is no LUT_3D_SIZE"},
      {"0 0 0\n", "a.cube:1: there is no LUT_3D_SIZE"},
      {head, "a.cube:2: the file ends after 1 of its 2 rows"},
      {head + "1 1", "a.cube:3: this line needs 3 numbers"},
      {head + "0,5 0,5 0,5", "a.cube:3: this line needs 3 numbers, with decimal points"},
      {head + "1 1 1 1", "a.cube:3: this line needs 3"},
      {head + "1 nan 1", "a.cube:3: a number is not finite"},
      {head + "1 1 1e999", "a.cube:3: a number is not finite"},
      {"LUT_1D_SIZE 2\ninf 0 0", "a.cube:2: a number is not finite"},
      {head + "1 1 1\n1 1 1", "a.cube:4: there are more rows than the 2"},
      {"\nLUT_3D_SIZE 130", "a.cube:2: LUT_3D_SIZE must be a whole number from 2 to 129"},
      {"LUT_1D_SIZE 2.5", "a.cube:1: LUT_1D_SIZE must be"},
      {"DOMAIN_MAX 1 0 1\n" + head, "a.cube:3: the domain"},
      {std::string("\xff\xfeL\0U\0", 6), "a.cube: the file is binary, or UTF-16"}};
  for (const auto& [text, start] : cases)
    EXPECT_TRUE(refusal_of(text).starts_with(start)) << refusal_of(text);
}

TEST(CubeFile, AnyDamageGivesATableOrAnError) {
  const std::string clean = "DOMAIN_MAX 1 1 2\n" + reference::Lut::sample(2, 2).text();
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text = clean;
    for (int edit = 0; edit <= round % 3; ++edit)
      text.replace(random() % text.size(), random() % 3,
                   clean.substr(random() % clean.size(), random() % 18));
    ASSERT_TRUE(keeps_its_promise(text)) << text;
  }
}

}  // namespace
}  // namespace gpufilters::test
