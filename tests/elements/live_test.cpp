// What a running stream must survive: slow files, sizes that change or cannot be had, and frames that are
// kept.

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "seam.hpp"
#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

TEST(SlowFile, HoldsUpNoFrame) {
  const ScratchFolder folder;
  const std::string path = folder / "slow";
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"gpukernel", "location", "float4 shade(Frame frame, int x, int y) { return pixel(frame, x, y); }"},
      {"gpuwarp", "calibration-file",
       "<opencv_storage><K>60 0 32 0 60 24 0 0 1</K><D>0.1 0 0 0 0</D></opencv_storage>"}};
  for (const auto& [element, property, contents] : cases) {
    Harness harness(element);
    std::ofstream(path) << contents;
    // Whoever opens a file on which there is a lease waits until that is given up.
    const int holder = open(path.c_str(), O_RDWR);
    ASSERT_EQ(fcntl(holder, F_SETSIG, SIGURG), 0);
    ASSERT_EQ(fcntl(holder, F_SETLEASE, F_WRLCK), 0);
    std::atomic<bool> is_set = false;
    const std::jthread setter([&, property = property] {
      g_object_set(harness.element(), property, path.c_str(), nullptr);
      is_set = true;
    });
    while (fcntl(holder, F_GETLEASE) == F_WRLCK && !is_set) std::this_thread::yield();
    EXPECT_TRUE(same(harness.process(sample_picture()), sample_picture()));
    EXPECT_FALSE(is_set) << element;
    close(holder);
  }
}

TEST(LiveSize, ForWhichThereIsNoMemoryLeavesTheOldSetting) {
  const ScopedOwnMemory own_memory;
  for (const auto& [element, larger] : {std::pair("gpuwarp width=40 sampling=buffer", "width=4000"),
                                        {"gpurotate angle=1 canvas=expand sampling=buffer", "angle=45"}}) {
    seam::Watch driver;
    Harness harness(element);
    const Picture before = harness.process(sample_picture());
    for (int frame = 0; frame < 4; ++frame) harness.process(sample_picture());
    driver.fail_every(seam::Purpose::create);
    harness.set(larger);
    EXPECT_TRUE(same(harness.process(sample_picture()), before));
    EXPECT_TRUE(one_says(harness.take_warnings(), "memory that cannot be had"));
    driver.mend();
    harness.set(larger);
    EXPECT_GT(harness.process(sample_picture()).width, before.width);
  }
}

class NewSizes : public ElementTest {
  ScopedOwnMemory own_memory_;
};
FOR_EVERY_ELEMENT(NewSizes);

TEST_P(NewSizes, TakeNoNewBuffersOnceTheirLikeHasComeAndShowNothingOfOthers) {
  const seam::Watch driver;
  Harness harness(filter().description());
  const auto buffers_for = [&](int first_width) {
    const auto buffers = [&] { return driver.calls({"clCreateBuffer", "cuMemAllocHost"}); };
    const int before = buffers();
    for (int width = first_width; width < first_width + 8; width += 2)
      EXPECT_TRUE(filters(harness, reference::scene("RGBA", width, 40 - width % 3, width)));
    return buffers() - before;
  };
  EXPECT_GT(buffers_for(50) + buffers_for(51), 0);
  EXPECT_EQ(buffers_for(50), 0);
}

TEST(Graphs, DoNotPileUpAsLaunchesChange) {
  if (test_device().backend != "cuda") GTEST_SKIP() << "The back end is not CUDA";
  const seam::Watch driver;
  Harness harness("gpucanny");
  const auto play = [&](int threshold) {
    harness.set("low-threshold=" + std::to_string(threshold));
    for (int frame = 0; frame < 20; ++frame) harness.process(sample_picture());
    return driver.live_objects();
  };
  const int with_one_setting = play(0);
  for (int threshold = 1; threshold < 10; ++threshold) play(threshold);
  EXPECT_GE(play(10), with_one_setting + 10);
  std::this_thread::sleep_for(std::chrono::milliseconds(5100));
  EXPECT_LT(play(11), with_one_setting + 5);
}

TEST(KeptFrames, HoldNoFileDescriptor) {
  const auto descriptors = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  };
  for (const std::string element : {"gpugray", "gpuflip", "gpuscale"}) {
    std::vector<Owned<GstSample>> kept;
    const auto keep = [&] {
      Pipeline pipeline("videotestsrc num-buffers=1 ! " + element + " ! " + kAppSink);
      EXPECT_TRUE(pipeline.set_state(GST_STATE_PLAYING));
      kept.push_back(pipeline.pull());
      return descriptors();
    };
    keep();
    const auto at_first = keep();
    for (int more = 0; more < 8; ++more) keep();
    EXPECT_LT(keep(), at_first + 8) << element;
  }
}

}  // namespace
}  // namespace support
