// gpufilters-devices --check and --prepare.

#include <gmock/gmock.h>

#include <set>

#include "processes.hpp"
#include "reference/shade.hpp"
#include "support/scratch_folder.hpp"
#include "tools/trials.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;
using namespace reference;
using gpufilters::kTrials;
using testing::AllOf;
using testing::HasSubstr;

std::vector<uint8_t> with_bins(const Picture& picture, const HistogramSettings& settings) {
  std::vector<uint8_t> bytes = pack(picture);
  for (const Channel& channel : histogram(picture, settings).channels) {
    const auto* first = reinterpret_cast<const uint8_t*>(channel.bins.data());
    bytes.insert(bytes.end(), first, first + sizeof channel.bins);
  }
  return bytes;
}

TEST(Trials, HaveTheDigestsOfTheReference) {
#define BYTES(...) [](const Picture& in, [[maybe_unused]] const Encoding& to) { return __VA_ARGS__; }
  using Result = std::vector<uint8_t> (*)(const Picture&, const Encoding&);
  const Result results[] = {
      BYTES(pack(gray(in, to))),
      BYTES(pack(gray(in, to, Weights::bt709))),
      BYTES(pack(binarize(in, to, {.weights = Weights::luma}))),
      BYTES(pack(binarize(in, to, {.method = Method::otsu}))),
      BYTES(pack(binarize(in, to, {.method = Method::adaptive}))),
      BYTES(pack(canny(in, to))),
      BYTES(
          pack(canny(in, to, {.sigma = 2.5, .aperture = 5, .normalize = true, .mode = CannyMode::overlay}))),
      BYTES(pack(canny(in, to, {.auto_threshold = true}))),
      BYTES(pack(flip(in, to))),
      BYTES(pack(flip(in, to, Direction::right_90))),
      BYTES(pack(flip(in, to, Direction::left_90))),
      BYTES(pack(flip(in, to, Direction::identity))),
      BYTES(pack(rotate(in, to, {.angle = 30}))),
      BYTES(pack(rotate(in, to, {.angle = -70, .canvas = Canvas::expand}))),
      BYTES(pack(
          rotate(in, to, {.angle = 5, .interpolation = Interpolation::bicubic, .border = Border::mirror}))),
      BYTES(with_bins(in, {})),
      BYTES(with_bins(in, {.channels = Channels::yuv})),
      BYTES(pack(flip(in, to))),
      BYTES(pack(gray(in, to))),
      BYTES(pack(binarize(in, to))),
      BYTES(pack(canny(in, to, {.mode = CannyMode::mask}))),
      BYTES(pack(scale(in, to, {{400, 90}, ScaleMethod::lanczos, Fit::crop}))),
      BYTES(pack(scale(in, to, {{64, 64}, ScaleMethod::area, Fit::pad}))),
      BYTES(pack(scale(in, to, {{200, 200}, ScaleMethod::nearest, Fit::pad}))),
      BYTES(pack(scale(in, to, {{9, 4}, ScaleMethod::bicubic, Fit::crop}))),
      BYTES(pack(levels(in, to, {.gamma = 2.2}))),
      BYTES(pack(levels(in, to, {LevelsMethod::equalize}))),
      BYTES(pack(levels(in, to, {LevelsMethod::clahe}))),
      BYTES(pack(debayer(in, to))),
      BYTES(pack(debayer(in, to, {.black_level = 64, .red_gain = 1.5}))),
      BYTES(pack(rotate(in, to, {.angle = 30}))),
      BYTES(pack(scale(in, to, {{100, 50}}))),
      BYTES(pack(blur(in, to, {}))),
      BYTES(pack(blur(in, to, {BlurMethod::sharpen}))),
      BYTES(pack(blur(
          in, to,
          {.method = BlurMethod::box, .size = 101, .where = Where::outside, .regions = {{9, 9, 99, 99}}}))),
      BYTES(pack(blur(in, to, {BlurMethod::box, 5}))),
      BYTES(pack(blur(in, to, {BlurMethod::median}))),
      BYTES(pack(blur(in, to, {BlurMethod::pixelate}))),
      BYTES(pack(morphology(in, to, {Operation::gradient, WindowShape::ellipse, 11}))),
      BYTES(pack(shade(to, in.size(),
                       [&](int x, int y) {
                         const Rgba color = rgba_at(in, 2 * x, y - 1);
                         return Rgba{1 - color[0], 1 - color[1], 1 - color[2], 1 - color[3]};
                       }))),
      BYTES(pack(morphology(in, to, {.size = 9}))),
      BYTES(pack(levels(in, to, {LevelsMethod::clahe}))),
      BYTES(pack(deinterlace(nullptr, in, nullptr, 0, false))),
  };
#undef BYTES
  static_assert(std::size(results) == kTrials.size() - 9);
  for (size_t number = 0; number < std::size(results); ++number) {
    const gpufilters::Trial& trial = kTrials[number];
    const Encoding from(trial.from);
    std::vector<uint8_t> bytes(
        default_layout(*from.format, gpufilters::kTrialWidth, gpufilters::kTrialHeight).size);
    gpufilters::paint_trial_input(bytes);
    const std::vector<uint8_t> result =
        results[number](unpack(bytes, from, gpufilters::kTrialWidth, gpufilters::kTrialHeight), trial.to);
    EXPECT_EQ(gpufilters::digest_of(result), trial.digest) << trial.element;
    EXPECT_GT(std::set(result.begin(), result.end()).size(), 1) << trial.element << " shows nothing";
  }
}

class DevicesTool : public testing::Test {
 protected:
  void SetUp() override {
    if (program_ == nullptr) GTEST_SKIP() << "This needs the path that `meson test` gives";
  }

  Child run(const std::string& option, const std::string& variable = "LC_ALL=C") const {
    return Child({"env", variable, program_, option});
  }

 private:
  const char* program_ = std::getenv("GST_GPUFILTERS_TEST_DEVICES");
};

TEST_F(DevicesTool, ChecksEveryFilter) {
  Child check = run("--check");
  const std::string output = check.rest();
  for (const Filter& filter : filters())
    EXPECT_THAT(output, testing::ContainsRegex(filter.element + "[^\n]*: ok"));
  EXPECT_TRUE(check.wait()) << output;
}

TEST_F(DevicesTool, FindsADriverThatComputesWrongly) {
  const char* driver = std::getenv("GST_GPUFILTERS_TEST_FAULTY_DRIVER");
  if (driver == nullptr || !has_backend("opencl")) GTEST_SKIP() << "This needs OpenCL, and `meson test`";
  Child check = run("--check", std::string("LD_PRELOAD=") + driver);
  EXPECT_THAT(check.rest(), AllOf(HasSubstr("gpuflip, YUY2 to YUY2: DIFFERS"), HasSubstr("GRAY8: ok")));
  EXPECT_FALSE(check.wait());
}

std::set<fs::path> compiled_kernels(const fs::path& cache) {
  std::set<fs::path> all;
  for (const auto& entry : fs::recursive_directory_iterator(cache)) {
    if (entry.path().extension() == ".so") all.insert(entry.path());
  }
  return all;
}

TEST_F(DevicesTool, PreparesAllThatAnyFormatNeeds) {
  if (GTEST_FLAG_GET(internal_run_death_test).empty() && !test_device().is_cpu)
    GTEST_SKIP() << "Only PoCL's cache can be read";
  IN_A_NEW_PROCESS([&] {
    const ScratchFolder cache;
    setenv("POCL_CACHE_DIR", cache.path().c_str(), 1);
    Child prepare = run("--prepare");
    EXPECT_THAT(prepare.rest(), AllOf(HasSubstr(" 1/"), HasSubstr("Every kernel is compiled")));
    EXPECT_TRUE(prepare.wait());
    const std::set<fs::path> prepared = compiled_kernels(cache.path());
    EXPECT_GT(prepared.size(), 20);

    for (const Filter& filter : filters()) {
      for (const Format& format : reference::formats()) {
        for (const char* downstream : {"video/x-raw", "video/x-raw,format=I420"})
          Harness(filter.description(), downstream).process(noise(format.name, 70, 34));
      }
    }
    for (const char* to : {"format=I420,width=9", "format=P010_10LE", "width=200"}) {
      for (const char* from : {"RGB", "v210"})
        Harness("gpuscale", std::string("video/x-raw,") + to).process(noise(from, 70, 34));
    }
    for (const char* from : {"bggr", "bggr12le"}) Harness("gpudebayer").process(noise(from, 70, 34));
    EXPECT_EQ(compiled_kernels(cache.path()), prepared);
  });
}

}  // namespace
}  // namespace support
