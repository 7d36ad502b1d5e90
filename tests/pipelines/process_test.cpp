// What needs a process of its own: the commands that users type, and the plugin's manners towards its host.

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <fstream>
#include <locale>
#include <sstream>
#include <thread>

#include "processes.hpp"
#include "support/scratch_folder.hpp"

namespace support {
namespace {

// gst-launch with the plugin as it is installed, and the stand-in camera.
class CommandLine : public testing::Test {
 protected:
  void SetUp() override {
    if (plugin_ == nullptr || camera_ == nullptr || !is_installed("gst-launch-1.0")) {
      GTEST_SKIP() << "This needs gst-launch-1.0, and the paths that `meson test` gives";
    }
    REQUIRE_ELEMENTS("v4l2src");
  }

  Child launch(std::vector<std::string> variables, const std::string& arguments) const {
    variables.insert(variables.begin(),
                     {"env", "LC_ALL=C", "G_DEBUG=fatal-criticals", std::string("LD_PRELOAD=") + camera_});
    variables.insert(variables.end(), {"gst-launch-1.0", std::string("--gst-plugin-load=") + plugin_});
    std::istringstream words(arguments);
    for (std::string word; words >> word;) variables.push_back(word);
    return Child(variables);
  }

 private:
  const char* plugin_ = std::getenv("GST_GPUFILTERS_TEST_PLUGIN");
  const char* camera_ = std::getenv("GST_GPUFILTERS_TEST_CAMERA");
};

// autovideosink takes glimagesink where that is installed, whose shader's arithmetic can be a level off.
class Window : public CommandLine, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, Window, testing::Values("ximagesink", "glimagesink"),
                         [](const auto& test) { return test.param; });

TEST_P(Window, ShowsACamerasEdges) {
  const bool is_gl = GetParam() == std::string("glimagesink");
  REQUIRE_ELEMENTS(GetParam());
  if (!is_installed("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
  REQUIRE_ELEMENTS("autovideosink ximagesink ximagesrc");
  const ScratchFolder folder;
  const Picture seen = reference::scene("YUY2", 640, 480);
  const std::vector<uint8_t> bytes = reference::pack(seen);
  std::ofstream(folder / "seen.yuy2", std::ios::binary) << std::string(bytes.begin(), bytes.end());

  // With no window manager, a window of the screen's size covers it exactly.
  Child screen({"Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-dpi", "96", "-nolisten", "tcp",
                "-noreset"});
  const std::string display = ":" + screen.line_with("");
  Child command =
      launch({"WAYLAND_DISPLAY=", "DISPLAY=" + display, "MOCK_CAMERA_YUY2=" + folder / "seen.yuy2",
              is_gl ? "GST_PLUGIN_FEATURE_RANK=" : "GST_PLUGIN_FEATURE_RANK=glimagesink:NONE"},
             "v4l2src ! gpucanny ! autovideosink");
  ASSERT_NE(command.line_with("Setting pipeline to PLAYING"), "");

  const Picture edges = canny(seen, "GRAY8");
  Pipeline screenshots("ximagesrc show-pointer=false use-damage=false display-name=" + display +
                       " ! video/x-raw,framerate=10/1 ! " + kAppSink + " max-buffers=1 drop=true");
  ASSERT_TRUE(screenshots.set_state(GST_STATE_PLAYING));
  const auto window = [&] { return convert(read_picture(screenshots.pull().get()), "GRAY8"); };
  for (int tries = 0; tries < 600 && !same(window(), edges, is_gl ? 1 : 0); ++tries) continue;
  for (int later = 0; later < 3; ++later) EXPECT_TRUE(same(window(), edges, is_gl ? 1 : 0));
  command.signal(SIGINT);
  EXPECT_TRUE(command.wait());
}

class GlWindow : public CommandLine, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, GlWindow, testing::Values("glimagesink", "gtkglsink"),
                         [](const auto& test) { return test.param; });

TEST_P(GlWindow, ShowsTheEdgesOfGlFramesWithNoDownloadElement) {
  REQUIRE_ELEMENTS(std::string("gltestsrc ximagesrc ") + GetParam());
  if (!is_installed("Xvfb")) GTEST_SKIP() << "Xvfb is not installed";
  Child screen({"Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-dpi", "96", "-nolisten", "tcp",
                "-noreset"});
  const std::string display = ":" + screen.line_with("");
  const std::string source =
      "gltestsrc pattern=checkers-8 ! video/x-raw(memory:GLMemory),width=640,height=480";
  Child command = launch({"WAYLAND_DISPLAY=", "NO_AT_BRIDGE=1", "DISPLAY=" + display},
                         source + " ! gpucanny ! " + GetParam());
  ASSERT_NE(command.line_with("Setting pipeline to PLAYING"), "");

  // The source is red and green, and the empty screen black. Only edges are white.
  Pipeline screenshots("ximagesrc show-pointer=false use-damage=false display-name=" + display +
                       " ! video/x-raw,framerate=10/1 ! " + kAppSink + " max-buffers=1 drop=true");
  ASSERT_TRUE(screenshots.set_state(GST_STATE_PLAYING));
  const auto shows_edges = [&] {
    const std::vector<int> levels =
        convert(read_picture(screenshots.pull().get()), "GRAY8").components[0].values;
    const auto white = std::ranges::count(levels, 255), black = std::ranges::count(levels, 0);
    return white > 640 * 480 / 10 && black > 640 * 480 / 2 && white + black == 640 * 480;
  };
  for (int tries = 0; tries < 600 && !shows_edges(); ++tries) continue;
  EXPECT_TRUE(shows_edges());
  command.signal(SIGINT);
  EXPECT_TRUE(command.wait());
}

TEST_F(CommandLine, EveryCameraFrameGetsThroughAllSixAndCtrlCEndsTheStream) {
  Child command = launch({},
                         "-e -m v4l2src ! gpuhistogram ! gpuflip ! queue ! gpurotate angle=3 ! gpugray ! "
                         "gpubinarize ! gpucanny profile=true ! video/x-raw,format=I420 ! fakesink");
  for (int frame = 0; frame < 12; ++frame) ASSERT_NE(command.line_with("gpuhistogram, "), "");
  command.signal(SIGINT);
  EXPECT_NE(command.line_with("gpufilters-stats"), "");
  EXPECT_NE(command.line_with("Got EOS"), "");
  EXPECT_TRUE(command.wait());
}

TEST(Host, LoadingThePluginStartsNoDriver) {
  IN_A_NEW_PROCESS([] {
    for (const Filter& filter : filters()) {
      const Pipeline pipeline(filter.description() + " ! fakesink");
      own(gst_pad_query_caps(own(gst_element_get_static_pad(pipeline.element(), "sink")).get(), nullptr));
      EXPECT_EQ(pipeline.total("frames"), 0);
    }
    for (const char* driver : {"libpocl", "libcuda.so", "libnvidia", "libgstgl-"}) {
      EXPECT_EQ(contents_of("/proc/self/maps").find(driver), std::string::npos) << driver;
    }
  });
}

TEST(Host, WithNoDeviceIsToldWhatWasTriedAndWhatToInstall) {
  IN_A_NEW_PROCESS([] {
    const ScratchFolder empty;
    const ScopedVariable no_opencl("OCL_ICD_VENDORS", empty.path().c_str());
    const ScopedVariable no_more_opencl("OCL_ICD_FILENAMES", nullptr);
    const ScopedVariable no_cuda("CUDA_VISIBLE_DEVICES", "");
    const ScopedVariable either("GST_GPUFILTERS_BACKEND", nullptr);
    for (const Filter& filter : filters()) {
      Pipeline pipeline("videotestsrc ! " + filter.description() + " ! fakesink");
      pipeline.run();
      const std::vector<std::string> errors = pipeline.take_errors();
      for (const char* words : {"CUDA", "OpenCL", "pocl-opencl-icd"}) EXPECT_TRUE(one_says(errors, words));
    }
  });
}

TEST(Host, KeepsItsSignalHandlers) {
  IN_A_NEW_PROCESS([] {
    const auto handlers = [] {
      std::vector<void (*)(int)> all;
      for (int signal = 1; signal <= SIGSYS; ++signal) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        all.push_back(action.sa_handler);
      }
      return all;
    };
    std::signal(SIGINT, [](int) {});
    const auto before = handlers();
    expect_all_six_work();
    EXPECT_EQ(handlers(), before);
  });
}

TEST(Host, StillDiesOfCtrlCWithNoHandler) {
  const auto interrupt = [] {
    std::signal(SIGINT, SIG_DFL);
    Harness harness("gpugray");
    harness.process(sample_picture());
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupt(), testing::KilledBySignal(SIGINT), "");
}

TEST(Host, MayExitWhilePlaying) {
  const auto exit_while_playing = [] {
    alarm(300);
    Pipeline pipeline(std::string("videotestsrc ! gpuhistogram ! gpucanny ! queue ! gpuflip ! ") + kAppSink +
                      " max-buffers=1 drop=true");
    pipeline.set_state(GST_STATE_PLAYING);
    for (int frame = 0; frame < 5; ++frame) pipeline.pull();
    std::exit(42);
  };
  EXPECT_EXIT(exit_while_playing(), testing::ExitedWithCode(42), "");
}

TEST(Host, MayExitWhileAnotherThreadStartsAnElement) {
  const ScratchFolder folder;
  for (const int milliseconds : {0, 5, 15, 30, 60, 120, 400}) {
    const auto exit_meanwhile = [&] {
      alarm(120);
      setenv("POCL_CACHE_DIR", (folder / "cache").c_str(), 1);
      GstElement* element = gst_element_factory_make("gpucanny", nullptr);
      std::thread([element] { gst_element_set_state(element, GST_STATE_PAUSED); }).detach();
      std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
      std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
      std::exit(42);
    };
    EXPECT_EXIT(exit_meanwhile(), testing::ExitedWithCode(42), "") << milliseconds;
  }
}

TEST(Host, StartsNoDriverOnceItIsExiting) {
  const auto start_too_late = [] {
    static Pipeline* const pipeline = new Pipeline("videotestsrc ! gpugray ! fakesink");
    std::atexit([] {
      std::thread([] { pipeline->run(); }).join();
      std::_Exit(one_says(pipeline->take_errors(), "exiting") ? 42 : 1);
    });
    std::exit(0);
  };
  EXPECT_EXIT(start_too_late(), testing::ExitedWithCode(42), "");
}

void in_a_forked_child(const std::function<void()>& body) {
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(60);
    body();
    std::_Exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Host, MayForkBeforeADeviceIsOpened) {
  IN_A_NEW_PROCESS([] {
    const Pipeline unstarted("gpugray ! fakesink");
    in_a_forked_child([] { expect_all_six_work(); });
  });
}

TEST(Host, IsToldInAChildThatWasForkedLater) {
  IN_A_NEW_PROCESS([] {
    Harness inherited("gpuhistogram ! gpuflip");
    inherited.process(sample_picture());
    const auto kept = inherited.process(buffer_of(sample_picture()));
    const std::vector<uint8_t> bytes = bytes_of(kept.get());
    inherited.drain();
    inherited.finish();
    inherited.flush();
    const bool is_pinned = test_device().has_own_memory;

    in_a_forked_child([&] {
      for (const Filter& filter : filters()) {
        Harness fresh(filter.description());
        EXPECT_FALSE(fresh.started());
        EXPECT_TRUE(one_says(fresh.take_errors(), "fork"));
      }
      EXPECT_EQ(inherited.push(sample_picture()), GST_FLOW_ERROR);
      EXPECT_TRUE(one_says(inherited.take_errors(), "fork"));
      EXPECT_EQ(gst_element_set_state(inherited.bin(), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
      GstMapInfo map;
      ASSERT_EQ(gst_buffer_map(kept.get(), &map, GST_MAP_READ) == FALSE, is_pinned);
      EXPECT_TRUE(is_pinned || std::equal(bytes.begin(), bytes.end(), map.data));
    });
    EXPECT_TRUE(same(inherited.process(sample_picture()), flip(sample_picture(), "NV12")));
  });
}

TEST(Host, IsToldOfTheForkOnStandardErrorToo) {
  IN_A_NEW_PROCESS([] {
    Harness inherited("gpuflip");
    inherited.process(sample_picture());
    const auto expect_one_line_from = [](const std::function<void()>& action) {
      in_a_forked_child([&] {
        testing::internal::CaptureStderr();
        action();
        const std::string text = testing::internal::GetCapturedStderr();
        EXPECT_TRUE(text.find("made by fork") != std::string::npos && std::ranges::count(text, '\n') == 1)
            << text;
      });
    };
    expect_one_line_from([] { Harness("gpuflip").take_errors(); });
    expect_one_line_from([&] {
      for (int frame = 0; frame < 3; ++frame) inherited.push(sample_picture());
    });
  });
}

TEST(Host, KeepsItsCurrentCudaContext) {
  if (test_device().backend != "cuda") GTEST_SKIP() << "The back end is not CUDA";
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto create = reinterpret_cast<int (*)(void**, unsigned, int)>(dlsym(driver, "cuCtxCreate_v2"));
  const auto destroy = reinterpret_cast<int (*)(void*)>(dlsym(driver, "cuCtxDestroy_v2"));
  const auto current = [driver] {
    void* context = &context;
    reinterpret_cast<int (*)(void**)>(dlsym(driver, "cuCtxGetCurrent"))(&context);
    return context;
  };
  expect_all_six_work();
  EXPECT_EQ(current(), nullptr);

  void* own_context = nullptr;
  ASSERT_EQ(create(&own_context, 0, 0), 0);
  expect_all_six_work();
  EXPECT_EQ(current(), own_context);
  EXPECT_EQ(destroy(own_context), 0);
}

TEST(Host, MayWriteNumbersWithADecimalComma) {
  const ScratchFolder folder;
  if (!is_installed("localedef") ||
      !Child({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"}).wait()) {
    GTEST_SKIP() << "The locales package is not installed";
  }
  IN_A_NEW_PROCESS([&] {
    const ScopedVariable locales("LOCPATH", folder.path().c_str());
    std::locale::global(std::locale("de_DE"));
    std::filesystem::remove_all(folder.path());
    ASSERT_EQ(std::to_string(0.5), "0,500000");
    expect_all_six_work();
  });
}

TEST(Host, MayHaveNoPlaceForAKernelCache) {
  IN_A_NEW_PROCESS([] {
    // Not even the superuser can make a folder inside a file.
    const ScratchFolder folder;
    std::ofstream(folder / "file").put('x');
    for (const char* variable : {"HOME", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
      setenv(variable, (folder / "file/cache").c_str(), 1);
    }
    setenv("TMPDIR", folder.path().c_str(), 1);
    EXPECT_TRUE(same(Harness("gpugray").process(sample_picture()), gray(sample_picture(), "NV12")));
  });
}

void leave_room_for(size_t bytes) {
  const rlimit limit{std::stoul(contents_of("/proc/self/statm")) * getpagesize() + bytes, RLIM_INFINITY};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST(Host, UnderAMemoryCapIsToldThatAFrameIsTooBig) {
  if (!test_device().is_cpu) GTEST_SKIP() << "A cap on the address space does not reach a GPU's memory";
  IN_A_NEW_PROCESS([] {
    constexpr size_t kFrameBytes = size_t{16384} * 16384;
    void* zeros = mmap(nullptr, kFrameBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect_all_six_work();
    leave_room_for(kFrameBytes * 3 / 4);
    alarm(60);

    for (const Filter& filter : filters()) {
      Harness harness(filter.description() +
                      (filter.counts() ? " chart=corner" : ""));  // Counting needs no copy.
      harness.set_input("video/x-raw,format=GRAY8,width=16384,height=16384");
      EXPECT_NE(harness.push(own(gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, zeros, kFrameBytes, 0,
                                                             kFrameBytes, nullptr, nullptr))),
                GST_FLOW_OK);
      EXPECT_TRUE(one_says(harness.take_errors(), "smaller frames")) << filter;
      harness.take_warnings();
    }
    expect_all_six_work();
  });
}

TEST(Host, UnderAnyMemoryCapGetsItsFrameOrAnError) {
  if (!test_device().is_cpu) GTEST_SKIP() << "A cap on the address space does not reach a GPU's memory";
  IN_A_NEW_PROCESS([] {
    constexpr size_t kFrameBytes = size_t{6144} * 3456 * 4;
    for (const char* element : {"gpugray", "gpurotate angle=1 interpolation=nearest sampling=image"}) {
      std::set<bool> outcomes;
      for (size_t room = kFrameBytes / 2; !outcomes.contains(true) && room < 8 * kFrameBytes;
           room += kFrameBytes / 2) {
        leave_room_for(64 * kFrameBytes);
        Pipeline pipeline(std::string("videotestsrc num-buffers=1 ! "
                                      "video/x-raw,format=RGBA,width=6144,height=3456 ! ") +
                          element + " ! fakesink");
        ASSERT_EQ(gst_element_set_state(pipeline.element(), GST_STATE_PAUSED), GST_STATE_CHANGE_SUCCESS);
        leave_room_for(room);
        pipeline.run();
        pipeline.set_state(GST_STATE_NULL);
        const std::vector<std::string> errors = pipeline.take_errors();
        outcomes.insert(errors.empty());
        EXPECT_TRUE(errors.empty() || one_says(errors, "smaller frames")) << element << " in " << room;
        pipeline.take_warnings();
      }
      EXPECT_EQ(outcomes.size(), 2) << element;
    }
  });
}

}  // namespace
}  // namespace support
