// The reader as a machine without libyaml and libarchive builds it.
#include "support.hpp"

namespace gpufilters::test {
namespace {

TEST(WithoutYaml, XmlIsRead) { EXPECT_EQ(parse_calibration(sample("opencv.xml")), kSample); }

TEST(WithoutYaml, YamlAndJsonNameThePackage) {
  for (const char* name : {"opencv.yml", "opencv.json", "ros.yaml"})
    EXPECT_THAT(refusal_of(sample(name)), testing::ContainsRegex("without libyaml.*libyaml-dev")) << name;
}

TEST(WithoutLibarchive, AnArchiveNamesThePackage) {
  EXPECT_THAT(refusal_of("PK\3\4"), testing::ContainsRegex("without libarchive.*libarchive-dev"));
}

}  // namespace
}  // namespace gpufilters::test
