// Arrays of any strides become frames, on the host and on the device.
#include <numeric>

#include "filters/common/gatherer.hpp"
#include "filters/rig.hpp"

namespace gpufilters::test {
namespace {

/// The order of an array's axes in memory from the outermost in, the steps that it skips, and its direction.
struct Lie {
  std::string_view axes;
  int skip = 1;
  bool is_reversed = false;
  int first = 0;  ///< In samples.
};

class Gathering : public TargetTest {};
INSTANTIATE_TEST_SUITE_P(EachKernel, Gathering, testing::ValuesIn(kTargets),
                         testing::PrintToStringParamName());

TEST_P(Gathering, PutsEachSampleWhereTheFormatHasIt) {
  Gatherer gatherer(*engine);
  for (const char* name : {"GRAY8", "GRAY16_LE", "RGB", "BGRA", "GBR", "ARGB64"}) {
    for (const Lie& lie :
         {Lie{"yxc"}, Lie{"yxc", 1, false, 1}, Lie{"cyx"}, Lie{"xyc", 2}, Lie{"ycx", 3, true}}) {
      const FrameInfo frame = FrameInfo::packed(format_named(name), 13, 5);
      const Format& format = *frame.format;
      const int bytes = format.sample_bytes();
      ArraySteps steps;
      std::ptrdiff_t extent = std::ptrdiff_t{bytes} * lie.skip;
      for (const char axis : {lie.axes[2], lie.axes[1], lie.axes[0]}) {
        (axis == 'y'   ? steps.row
         : axis == 'x' ? steps.column
                       : steps.channel) = lie.is_reversed ? -extent : extent;
        extent *= axis == 'y' ? frame.height : axis == 'x' ? frame.width : std::ssize(format.order);
      }
      const auto first = static_cast<unsigned>(lie.is_reversed ? extent - bytes : lie.first * bytes);
      std::vector<std::uint8_t> array(extent + lie.first * bytes);
      std::iota(array.begin(), array.end(), 1);

      std::vector<std::uint8_t> want(in_whole_words(frame.end()));
      for (int c = 0; c < std::ssize(format.order); ++c) {
        for (int i = 0; i < frame.width * frame.height; ++i) {
          const int x = i % frame.width, y = i / frame.width;
          std::copy_n(&array[first + y * steps.row + x * steps.column + c * steps.channel], bytes,
                      &want[frame.field(format.order[c], x, y).offset]);
        }
      }
      SCOPED_TRACE(testing::Message() << name << " from " << lie.axes);
      const auto* samples = reinterpret_cast<const std::byte*>(array.data());
      std::vector<std::uint8_t> got(want.size());
      copy_array(samples + first, steps, reinterpret_cast<std::byte*>(got.data()), frame, 0, frame.height);
      EXPECT_EQ(got, want) << "on the host";

      const auto source = engine->allocate(array.size());
      const auto target = engine->allocate(want.size());
      engine->queue().upload(*source, samples, array.size());
      gatherer.run(*source, first, steps, {*target, frame});
      std::ranges::fill(got, 99);
      engine->queue().download(reinterpret_cast<std::byte*>(got.data()), *target, got.size());
      engine->queue().finish();
      EXPECT_EQ(got, want) << "on the device";
    }
  }
}

}  // namespace
}  // namespace gpufilters::test
