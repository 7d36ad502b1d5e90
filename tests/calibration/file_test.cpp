// Files of every kind and size, and the locale.
#include <sys/resource.h>
#include <sys/stat.h>

#include <clocale>
#include <cstdlib>

#include "support.hpp"

namespace gpufilters::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::size_t kLargestFile = 16 << 20;

class File : public testing::Test {
 protected:
  void SetUp() override {
    g_autofree char* name = g_dir_make_tmp("calibration-XXXXXX", nullptr);
    ASSERT_NE(name, nullptr);
    folder_ = name;
  }
  void TearDown() override { fs::remove_all(folder_); }

  fs::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  static std::string refusal_of_file(const fs::path& path) {
    return refusal_by([&] { return read_calibration(path); });
  }

  fs::path folder_;
};

TEST_F(File, IsKnownByItsContentsAlone) {
  EXPECT_EQ(read_calibration(write("süd cam.json", sample("opencv.xml"))), kSample);
  EXPECT_EQ(read_calibration(write("camera.xml", sample("ros.yaml"))), kSample);
}

TEST_F(File, MayBeALink) {
  fs::create_symlink(write("camera", sample("ros.yaml")), folder_ / "link");
  EXPECT_EQ(read_calibration(folder_ / "link"), kSample);
}

TEST_F(File, IsNamedWithTheCause) {
  EXPECT_THAT(refusal_of_file(write("half.yml", kDistortion)), ContainsRegex("half.yml.*camera.?matrix"));
  EXPECT_THAT(refusal_of_file(write("void.yml", "")), ContainsRegex("void.yml.*empty"));
  EXPECT_THAT(refusal_of_file(folder_ / "gone.yml"),
              AllOf(HasSubstr("gone.yml"), HasSubstr(g_strerror(ENOENT))));
}

TEST_F(File, IsNamedInValidUtf8) {
  EXPECT_TRUE(g_utf8_validate(refusal_of_file(folder_ / "s\xfc.yml").c_str(), -1, nullptr));
}

TEST_F(File, MustBeRegular) {
  ASSERT_EQ(mkfifo((folder_ / "fifo").c_str(), S_IRWXU), 0);
  EXPECT_THAT(refusal_of_file(folder_), HasSubstr("is a folder"));
  EXPECT_THAT(refusal_of_file(folder_ / "fifo"), HasSubstr("pipe"));
  EXPECT_THAT(refusal_of_file("/dev/zero"), HasSubstr("device"));
}

TEST_F(File, EndsAt16MiB) {
  std::string text = sample("ros.yaml");
  text.resize(kLargestFile, ' ');
  const fs::path path = write("large", text);
  EXPECT_EQ(read_calibration(path), kSample);
  EXPECT_THAT(refusal_of(text + ' '), HasSubstr("over 16 MiB"));
  // These are holes, and the larger could not be read into memory.
  for (const std::uintmax_t size : {std::uintmax_t{kLargestFile + 1}, std::uintmax_t{1} << 40}) {
    fs::resize_file(path, size);
    EXPECT_THAT(refusal_of_file(path), HasSubstr("over 16 MiB"));
  }
}

long peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

TEST_F(File, MayListAllItsImagePoints) {
  constexpr int kPoints = 2'000'000;  // Kept as nodes, they would take over 200 MiB.
  [[maybe_unused]] const long before = peak_mebibytes();
  const std::string yaml =
      "image_points:\n  data: [" + repeated("1.,\r\n", kPoints) + "]\n" + sample("ros.yaml");
  EXPECT_EQ(read_calibration(write("points.yml", yaml)), kSample);
  const std::string xml = replaced(sample("opencv.xml"), "<views>", "<views>" + repeated("1. ", kPoints));
  EXPECT_EQ(read_calibration(write("points.xml", xml)), kSample);
#ifndef __SANITIZE_ADDRESS__  // It holds on to what is freed.
  EXPECT_LT(peak_mebibytes() - before, 100);
#endif
}

TEST_F(File, IsReadTheSameWhereDecimalsHaveAComma) {
  const std::string command = "localedef -i de_DE -f ISO-8859-1 '" + (folder_ / "de_DE").string() + "'";
  if (std::system(command.c_str()) != 0) GTEST_SKIP() << "The locales package is not installed";
  // LOCPATH makes glibc leak, so this runs in a process that ends without a check for leaks.
  const auto read_all_samples = [&] {
    setenv("LOCPATH", folder_.c_str(), 1);
    std::locale::global(std::locale("de_DE"));
    bool is_right = std::strtod("0,5", nullptr) == 0.5;
    for (const std::string& name : sample_names()) is_right &= parse_calibration(sample(name)) == kSample;
    std::_Exit(is_right ? 0 : 1);
  };
  EXPECT_EXIT(read_all_samples(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace gpufilters::test
