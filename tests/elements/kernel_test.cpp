// gpukernel: its texts and files, live changes, and the last frame.

#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "seam.hpp"
#include "support/checks.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

using reference::flat;
using reference::noise;

std::string returning(const std::string& color) {
  return "float4 shade(Frame frame, int x, int y) {\n  return " + color + ";\n}\n";
}
const std::string kCounting = returning("rgba(frame.p[7], frame.index / 255.0, frame.time, 1)");
const std::string kDelaying = returning("previous(frame, x, y)");

/// No cache has it.
std::string novel(const std::string& text) {
  return text + "const int n = " + std::to_string(g_random_int() / 2) + ";";
}

std::string with_text(const std::string& text) { return "gpukernel source=\"" + text + "\""; }
void set(const Rig& rig, const char* property, const std::string& text) {
  g_object_set(rig.element(), property, text.c_str(), nullptr);
}
std::string text_in(const Rig& rig, const char* property) {
  char* text = nullptr;
  g_object_get(rig.element(), property, &text, nullptr);
  return take_text(text);
}
Picture frame(unsigned seed) { return noise("RGBA", 21, 6, seed); }
bool is_delayed(Harness& harness) {
  harness.process(frame(0));
  return harness.process(frame(1)) == frame(0);
}

/// Asks until the answer is yes, or a compiler's time is long over.
bool comes_true(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 12000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST(UsersKernel, WithNoTextPassesFramesOnOrConvertsThem) {
  Harness passing("gpukernel");
  auto input = buffer_of(frame(0));
  const GstMemory* memory = gst_buffer_peek_memory(input.get(), 0);
  passing.set_input(caps_of(frame(0)));
  EXPECT_EQ(gst_buffer_peek_memory(passing.process(std::move(input)).get(), 0), memory);
  EXPECT_TRUE(
      same(Harness("gpukernel", "video/x-raw,format=BGR").process(frame(0)), convert(frame(0), "BGR")));
}

TEST(UsersKernel, TellsTheTextItsParametersIndexAndTimeWithoutCompiling) {
  Harness(with_text(kCounting)).process(frame(0));
  const seam::Watch driver;
  Harness harness(with_text(kCounting));
  EXPECT_TRUE(same(harness.process(frame(0)), flat("RGBA", 21, 6, 0xff000000)));
  harness.set("p7=0.2");
  EXPECT_TRUE(same(harness.process(frame(0)), flat("RGBA", 21, 6, 0xff33010a)));
  harness.flush();
  const auto untimed = harness.process(buffer_of(frame(0)));
  EXPECT_TRUE(
      same(read_picture(untimed.get(), harness.output_caps().get()), flat("RGBA", 21, 6, 0xff330200)));
  EXPECT_EQ(driver.calls(seam::Purpose::compile), 0) << "The device knows this text";
}

TEST(UsersKernel, ForgetsTheLastFrameAtAFlushOrNewCapsAndHoldsNoBuffer) {
  Harness harness(with_text(kDelaying));
  EXPECT_TRUE(same(harness.process(frame(0)), frame(0)));
  const auto cameras = buffer_of(frame(1));
  harness.process(own(gst_buffer_ref(cameras.get())));
  harness.drain();
  ASSERT_TRUE(gst_buffer_is_writable(cameras.get()));
  write_picture(cameras.get(), frame(9));
  EXPECT_TRUE(same(harness.process(frame(2)), frame(1)));
  harness.flush();
  EXPECT_TRUE(same(harness.process(frame(3)), frame(3)));
  EXPECT_TRUE(same(harness.process(frame(4), "pixel-aspect-ratio=2/1"), frame(4)));
  for (const Picture& other : {noise("RGBA", 50, 9), noise("GRAY16_LE", 50, 9)})
    EXPECT_TRUE(same(harness.process(other), other));
}

TEST(UsersKernel, KeepsTheLastFrameWhereItIs) {
  const ScopedOwnMemory own_memory;
  const auto cost = [](const std::string& text) {
    const seam::Watch driver;
    Harness harness("gpuflip video-direction=90r ! " + with_text(text));
    for (unsigned seed = 0; seed < 6; ++seed) harness.process(noise("RGBA", 512, 128, seed));
    EXPECT_EQ(harness.total("uploads"), 6);
    EXPECT_EQ(driver.calls({"clEnqueueCopyBuffer", "cuMemcpyDtoDAsync"}), 0);
    return harness.total("device-memory");
  };
  EXPECT_EQ(cost(kDelaying) - cost(kCounting), 512 * 128 * 4);
}

TEST(UsersKernel, KeepsTheLastFrameWhoeverHasItsMemory) {
  for (const char* format : {"RGBA", "RGB10A2_LE"}) {
    Harness harness(with_text(kDelaying));
    const auto input = [&](int number) { return noise(format, 21, 6, std::max(number, 0)); };
    harness.set_input(caps_of(input(0)));
    for (int number = 0; number < 7; ++number) {
      const auto padded = reference::padded_layout(input(0).format(), 21, 6, 3, 5);
      const auto output = harness.process(number % 3 == 0   ? harness.pooled(input(number))
                                          : number % 3 == 1 ? buffer_of(input(number), padded)
                                                            : buffer_of(input(number)));
      EXPECT_TRUE(same(read_picture(output.get(), harness.output_caps().get()), input(number - 1))) << number;
    }
  }
}

TEST(UsersKernel, FeedsBackMoreThanTheOutputHoldsUntilAFlushOrNewCaps) {
  Harness harness(with_text(returning("feedback(frame, x, y) + 0.32 / 255")));
  const auto levels = [&](int count, int width) {
    std::vector<int> seen;
    while (count-- > 0)
      seen.push_back(harness.process(flat("GRAY8", width, 6, 0xff0a0a0a)).components[0].values.back());
    return seen;
  };
  EXPECT_EQ(levels(4, 21), (std::vector{10, 11, 11, 11}));
  EXPECT_EQ(levels(3, 50), (std::vector{10, 11, 11}));
  harness.flush();
  EXPECT_EQ(levels(6, 50), (std::vector{10, 11, 11, 11, 12, 12}));
}

TEST(UsersKernel, GoesOnWithTheOldTextUntilANewOneIsBuilt) {
  const ScratchFolder folder;
  const std::string path = folder / "a \"name\"\n#error \\.cl";
  std::ofstream(path) << kDelaying;
  Harness harness(with_text(kCounting));
  harness.process(frame(0));
  set(harness, "location", path);
  EXPECT_EQ(text_in(harness, "source"), "");
  EXPECT_TRUE(comes_true([&] { return is_delayed(harness); }));

  std::ofstream(path) << kCounting;
  set(harness, "location", path);
  EXPECT_TRUE(comes_true([&] { return !is_delayed(harness); }));
  set(harness, "source", "");
  EXPECT_EQ(text_in(harness, "location"), "");
  EXPECT_TRUE(same(harness.process(frame(5)), frame(5)));
}

TEST(UsersKernel, KeepsTheOldTextIfANewOneFails) {
  Harness harness(with_text(kDelaying));
  harness.process(frame(0));
  for (const auto& [property, value, words] : {std::tuple("source", returning("misspelt"), "source:2: "),
                                               {"source", "int half;", "source:1: "},
                                               {"location", "/nowhere.cl", "No such file"}}) {
    set(harness, property, value);
    ASSERT_TRUE(comes_true([&] {
      EXPECT_TRUE(is_delayed(harness));
      return harness.has_posted(GST_MESSAGE_WARNING);
    }));
    EXPECT_TRUE(is_delayed(harness));
    EXPECT_TRUE(one_says(harness.take_warnings(), words));
    EXPECT_EQ(text_in(harness, "source") + text_in(harness, "location"), kDelaying);
  }
}

TEST(UsersKernel, GivesTheFirstFrameTheLatestText) {
  Harness harness("gpukernel");
  set(harness, "source", kCounting);
  EXPECT_TRUE(same(harness.process(frame(0)), flat("RGBA", 21, 6, 0xff000000)));
}

TEST(UsersKernel, SaysAtTheStartWhatIsWrongWithItsFile) {
  const ScratchFolder folder;
  const auto error_with = [](const std::string& path) {
    Pipeline pipeline("videotestsrc num-buffers=1 ! gpukernel ! fakesink");
    set(pipeline, "location", path);
    EXPECT_FALSE(pipeline.set_state(GST_STATE_PAUSED));
    return pipeline.take_errors();
  };
  const std::string path = folder / "mine.cl";
  EXPECT_TRUE(one_says(error_with(path), "mine.cl: the file cannot be read: No such file"));
  EXPECT_TRUE(one_says(error_with(folder.path()), "a folder"));
  mkfifo((folder / "pipe").c_str(), 0600);
  EXPECT_TRUE(one_says(error_with(folder / "pipe"), "a pipe"));
  for (const auto& [contents, words] :
       {std::pair(returning("misspelt"), "\n  return misspelt;"),
        {"", "mine.cl: there is no shade"},
        {kCounting + "// \xe9", "mine.cl:4: the text is not UTF-8"},
        {std::string("f\0l\0", 4), "not UTF-8"},
        {kCounting + std::string((1 << 20) + 1 - kCounting.size(), ' '), "limit of 1 MiB"}}) {
    std::ofstream(path) << contents;
    EXPECT_TRUE(one_says(error_with(path), words));
  }
  std::filesystem::resize_file(path, 1 << 20);
  EXPECT_TRUE(same(Harness("gpukernel location=" + path).process(frame(0)), flat("RGBA", 21, 6, 0xff000000)));
}

TEST(UsersKernel, StopsAndFlushesWhileACompilerIsStuck) {
  Harness(with_text(kCounting)).process(frame(0));
  seam::Watch driver;
  for (const bool has_had_frame : {true, false}) {
    Harness harness(with_text(kCounting));
    if (has_had_frame) harness.process(frame(0));
    ASSERT_TRUE(comes_true([&] { return !driver.is_holding_compiler(); }));
    driver.hold_compiler();
    set(harness, "source", novel(kDelaying));
    const auto is_stuck = [&] { return driver.is_holding_compiler(); };
    if (has_had_frame) {
      EXPECT_TRUE(comes_true(is_stuck));
      EXPECT_FALSE(is_delayed(harness));
    } else {
      harness.set_input(caps_of(frame(0)));
      std::jthread waiting([&] { EXPECT_EQ(harness.push(buffer_of(frame(0))), GST_FLOW_FLUSHING); });
      EXPECT_TRUE(comes_true(is_stuck));
      harness.send(gst_event_new_flush_start());
    }
    EXPECT_EQ(gst_element_set_state(harness.bin(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
    driver.mend();
  }
  EXPECT_TRUE(comes_true([&] { return driver.live_objects() == 0; })) << driver.live_objects();
}

TEST(UsersKernel, SurvivesEachDriverCallFailingInTurn) {
  const ScopedOwnMemory own_memory;
  const std::string element = with_text(kDelaying) + " backend=" + test_device().backend;
  const auto play = [&] { return gives_frame_or_one_error(Harness(element), frame(0), frame(0)); };
  ASSERT_TRUE(play());
  seam::Watch driver;
  EXPECT_EQ(driver.fail_each_call_in(play), "");
  EXPECT_TRUE(comes_true([&] { return driver.live_objects() == 0; }));
}

}  // namespace
}  // namespace support
