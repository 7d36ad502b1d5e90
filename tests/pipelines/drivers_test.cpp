// Drivers that are missing, broken or too weak, and what the plugin leaves alone in those that work.

#include <gmock/gmock.h>

#include <barrier>
#include <thread>

#include "device/opencl/driver.hpp"
#include "device/registry.hpp"
#include "device/unused_gpus.hpp"
#include "processes.hpp"
#include "seam.hpp"
#include "support/scratch_folder.hpp"
#ifdef WITH_CUDA
#include "device/cuda/driver.hpp"
#endif

namespace support {
namespace {

namespace fs = std::filesystem;
using gpufilters::Backend;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

void write(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  std::ofstream(file) << text;
}

bool is_pocl_alone() {
  const auto devices = gpufilters::survey(Backend::OpenCl).devices;
  return gpufilters::survey(Backend::Cuda).devices.empty() && devices.size() == 1 &&
         devices[0].platform == "Portable Computing Language";
}

// A new process runs its test from the top, and must not start a driver before its body does.
#define REQUIRE_POCL_ALONE()                                               \
  if (GTEST_FLAG_GET(internal_run_death_test).empty() && !is_pocl_alone()) \
  GTEST_SKIP() << "PoCL is not the only driver"

// CUDA and OpenCL on one GPU, or PoCL twice.
void have_two_devices() {
  setenv("POCL_DEVICES", "pthread pthread", 1);
  unsetenv("GST_GPUFILTERS_BACKEND");
}

TEST(Auto, GoesOnToTheNextDeviceWithOneWarning) {
  for (const seam::Purpose purpose : {seam::Purpose::create, seam::Purpose::compile}) {
    for (const Filter& filter : filters()) {
      IN_A_NEW_PROCESS([&] {
        have_two_devices();
        seam::Watch driver;
        driver.fail_next(purpose);
        Harness harness(filter.description());
        ASSERT_TRUE(harness.started());
        EXPECT_TRUE(is_output_of(filter, sample_picture(), harness.process(sample_picture())));
        EXPECT_THAT(harness.take_warnings(),
                    testing::ElementsAre(AllOf(HasSubstr("device 0"), HasSubstr("could not be used"),
                                               HasSubstr("memory"), HasSubstr("takes its place"))));
      });
    }
  }
}

TEST(Auto, NamesEachDeviceIfNoneWorks) {
  IN_A_NEW_PROCESS([] {
    have_two_devices();
    seam::Watch driver;
    driver.fail_every(seam::Purpose::compile);
    Harness harness("gpugray");
    EXPECT_FALSE(harness.started());
    EXPECT_THAT(harness.take_errors(),
                testing::ElementsAre(testing::ContainsRegex("not be used.*not be used")));
  });
}

TEST(Auto, TakesOpenClForAUsersKernelIfNvrtcIsMissing) {
  if (test_device().backend != "cuda") GTEST_SKIP() << "The back end is not CUDA";
  IN_A_NEW_PROCESS([] {
    have_two_devices();
    setenv("GST_GPUFILTERS_NVRTC", "/nonexistent/libnvrtc.so", 1);
    const std::string element =
        "gpukernel source=\"float4 shade(Frame f, int x, int y) { return pixel(f, f.width - 1 - x, y); }\"";
    const auto names_the_cause = AllOf(HasSubstr("NVRTC"), HasSubstr("/nonexistent/libnvrtc.so"));
    const Picture input = reference::noise("RGBA", 21, 6);
    Harness harness(element);
    EXPECT_TRUE(same(harness.process(input), flip(input, input.encoding)));
    EXPECT_THAT(harness.take_warnings(), testing::ElementsAre(names_the_cause));

    Harness forced(element + " backend=cuda");
    EXPECT_FALSE(forced.started());
    EXPECT_THAT(forced.take_errors(), testing::ElementsAre(names_the_cause));
    expect_all_six_work("backend=cuda");
  });
}

TEST(AForcedDevice, NeverFallsBack) {
  for (const char* settings : {"backend=opencl", "device-index=0"}) {
    IN_A_NEW_PROCESS([&] {
      have_two_devices();
      seam::Watch driver;
      driver.fail_next(seam::Purpose::compile);
      Harness harness(std::string("gpugray ") + settings);
      EXPECT_FALSE(harness.started());
      EXPECT_TRUE(one_says(harness.take_errors(), "could not"));
    });
  }
}

template <typename Number>
std::string bytes_of_number(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string text(const std::string& words) { return words + '\0'; }

void act_as_a_good_embedded_device(seam::Watch& driver) {
  driver.mend();
  driver.answer(CL_DEVICE_PROFILE, text("EMBEDDED_PROFILE"));
  driver.answer(CL_DEVICE_EXTENSIONS,
                text("cles_khr_int64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
                     "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics"));
}

TEST(ADeviceThatIsLeftOut, IsNamedWithTheReason) {
  const auto usual = gpufilters::survey(Backend::OpenCl).devices;
  if (usual.empty()) GTEST_SKIP() << "There is no OpenCL device";
  const std::tuple<unsigned, std::string, const char*> cases[] = {
      {CL_DEVICE_AVAILABLE, bytes_of_number<cl_bool>(CL_FALSE), "not available"},
      {CL_DEVICE_COMPILER_AVAILABLE, bytes_of_number<cl_bool>(CL_FALSE), "no compiler"},
      {CL_DEVICE_ENDIAN_LITTLE, bytes_of_number<cl_bool>(CL_FALSE), "big-endian"},
      {CL_DEVICE_OPENCL_C_VERSION, text("OpenCL C 1.1 Mesa"), "OpenCL C 1.2"},
      {CL_DEVICE_LOCAL_MEM_SIZE, bytes_of_number<cl_ulong>(16 << 10), "local memory"},
      {CL_DEVICE_EXTENSIONS, text(""), "64-bit integers"},
      {CL_DEVICE_EXTENSIONS, text("cles_khr_int64 cl_khr_global_int32_base_atomics"), "atomics"},
      {CL_DEVICE_MAX_PARAMETER_SIZE, bytes_of_number<size_t>(256), "bytes of arguments"},
      {CL_DEVICE_SINGLE_FP_CONFIG, bytes_of_number<cl_device_fp_config>(CL_FP_ROUND_TO_ZERO), "toward zero"}};
  seam::Watch driver;
  act_as_a_good_embedded_device(driver);
  EXPECT_EQ(gpufilters::survey(Backend::OpenCl).devices, usual);

  for (const auto& [question, answer, reason] : cases) {
    act_as_a_good_embedded_device(driver);
    driver.answer(question, answer);
    Harness harness("gpugray backend=opencl");
    EXPECT_THAT(harness.take_errors(), Contains(AllOf(HasSubstr(usual[0].name), HasSubstr(reason))));
  }
}

TEST(ADriverThatDoesNotLoad, IsNamedWithTheReason) {
  IN_A_NEW_PROCESS([] {
    const ScratchFolder vendors;
    write(vendors / "acme.icd", "libacme-opencl.so\n");
    setenv("OCL_ICD_VENDORS", vendors.path().c_str(), 1);
    unsetenv("OCL_ICD_FILENAMES");
    EXPECT_THAT(Harness("gpugray backend=opencl").take_errors(),
                Contains(AllOf(HasSubstr("acme.icd"), HasSubstr("libacme-opencl.so: cannot open"))));
  });
}

TEST(TheLoader, IsNotNeededUntilAnElementStarts) {
  const char* plugin = std::getenv("GST_GPUFILTERS_TEST_PLUGIN");
  if (plugin == nullptr || !is_installed("gst-launch-1.0")) GTEST_SKIP() << "This needs `meson test`";
  const ScratchFolder folder;
  write(folder / "libOpenCL.so.1", "");  // The first that is found, and no library.
  Child command({"sh", "-c",
                 R"(LD_LIBRARY_PATH="$0:$LD_LIBRARY_PATH" gst-launch-1.0 --gst-plugin-load="$1" 2>&1 \
                    videotestsrc num-buffers=1 ! gpugray backend=opencl ! fakesink)",
                 folder.path(), plugin});
  EXPECT_THAT(command.rest(),
              AllOf(HasSubstr("libOpenCL.so.1 did not load"), HasSubstr("ocl-icd-libopencl1")));
}

TEST(AFrame, CopiesNoOpenClHandle) {
  if (!has_backend("opencl")) GTEST_SKIP() << "There is no OpenCL device";
  const ScopedOwnMemory own_memory;
  const seam::Watch driver;
  Harness harness("gpuflip backend=opencl ! gpugray backend=opencl");
  for (int frame = 0; frame < 8; ++frame) harness.process(sample_picture());
  EXPECT_GT(driver.calls({"clReleaseEvent"}), 0);
  EXPECT_EQ(driver.calls({"clRetainEvent", "clRetainMemObject", "clRetainKernel", "clRetainCommandQueue"}),
            0);
}

TEST(AnError, HasARemedyThatFitsItsCause) {
  const auto error_of = [](cl_int result) -> std::string {
    try {
      gpufilters::opencl::fail(result, "work");
    } catch (const gpufilters::DeviceError& error) {
      return error.what();
    }
  };
  EXPECT_THAT(error_of(CL_INVALID_ARG_SIZE), AllOf(HasSubstr("Update"), Not(HasSubstr("again"))));
  EXPECT_THAT(error_of(CL_COMPILER_NOT_AVAILABLE), HasSubstr("compiler is missing"));
  EXPECT_THAT(error_of(CL_DEVICE_NOT_AVAILABLE), HasSubstr("Another program"));
  EXPECT_THAT(error_of(CL_MEM_OBJECT_ALLOCATION_FAILURE), HasSubstr("smaller frames"));
#ifdef WITH_CUDA
  using gpufilters::cuda::remedy_for;
  EXPECT_THAT(remedy_for(CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
              AllOf(HasSubstr("Update the driver"), Not(HasSubstr("tart the"))));
  EXPECT_THAT(remedy_for(CUDA_ERROR_NO_BINARY_FOR_GPU), HasSubstr("gpu_architectures"));
  EXPECT_THAT(remedy_for(CUDA_ERROR_ILLEGAL_ADDRESS), HasSubstr("Restart the program"));
  EXPECT_THAT(remedy_for(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH), HasSubstr("reboot"));
#endif
}

void plug_in_card(const fs::path& root, const char* vendor, const char* kind = "0x030000") {
  write(root / "sys/bus/pci/devices" / vendor / "vendor", vendor);
  write(root / "sys/bus/pci/devices" / vendor / "class", kind);
}

TEST(AnUnusedGpu, GetsTheAdviceForItsMaker) {
  const ScratchFolder folder;
  const fs::path root = folder.path();
  const ScopedVariable all_visible("CUDA_VISIBLE_DEVICES", nullptr);
  plug_in_card(root, "0x8086", "0x060000");  // A bridge.
  plug_in_card(root, "0x1a03");              // A server's console.
  EXPECT_EQ(gpufilters::advice_on_unused_gpus(root), "");

  plug_in_card(root, "0x1002");
  EXPECT_THAT(gpufilters::advice_on_unused_gpus(root),
              AllOf(HasSubstr("--device /dev/dri"), HasSubstr("rocm-opencl-icd"),
                    HasSubstr("RUSTICL_ENABLE=radeonsi"), Not(HasSubstr("Intel"))));
  write(root / "dev/dri/renderD128", "");
  EXPECT_THAT(gpufilters::advice_on_unused_gpus(root), HasSubstr("AMD GPU, install"));

  fs::create_directories(root / "sys/bus/platform/devices/gpu");
  fs::create_symlink("../drivers/panfrost", root / "sys/bus/platform/devices/gpu/driver");
  EXPECT_THAT(gpufilters::advice_on_unused_gpus(root), HasSubstr("RUSTICL_ENABLE=panfrost"));

  plug_in_card(root, "0x10de");
  EXPECT_THAT(gpufilters::advice_on_unused_gpus(root), HasSubstr("nvidia-driver"));
  const ScopedVariable hidden("CUDA_VISIBLE_DEVICES", "");
  EXPECT_THAT(gpufilters::advice_on_unused_gpus(root), HasSubstr("CUDA_VISIBLE_DEVICES"));
}

TEST(AnUnusedGpu, IsMentionedOnceWhenAutoLandsOnTheProcessor) {
  REQUIRE_POCL_ALONE();
  const char* plugin = std::getenv("GST_GPUFILTERS_TEST_PLUGIN");
  if (plugin == nullptr || !Child({"sh", "-c", "unshare -rm mount --bind /tmp /sys/bus"}).wait())
    GTEST_SKIP() << "This needs `meson test`, and a mount namespace";
  const ScratchFolder root;
  plug_in_card(root.path(), "0x1002");
  const auto output_of = [&](const std::string& elements) {
    Child command({"unshare", "-rm", "sh", "-c",
                   R"(mount --bind "$0" /sys/bus && unset GST_GPUFILTERS_BACKEND &&
                      gst-launch-1.0 --gst-plugin-load="$1" videotestsrc num-buffers=1 ! $2 ! fakesink 2>&1)",
                   root / "sys/bus", plugin, elements});
    return command.rest();
  };
  const std::string output = output_of("gpugray ! gpuflip");
  EXPECT_THAT(output,
              AllOf(HasSubstr("run on the processor"), HasSubstr("rocm-opencl-icd"), HasSubstr("EOS")));
  EXPECT_EQ(output.find("WARNING"), output.rfind("WARNING")) << output;
  EXPECT_THAT(output_of("gpugray device-type=cpu"), AllOf(HasSubstr("EOS"), Not(HasSubstr("WARNING"))));
}

// But for the one that PoCL itself sets.
std::vector<std::string> environment() {
  std::vector<std::string> all;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("HWLOC_PLUGINS_PATH=")) all.emplace_back(*variable);
  }
  return all;
}

TEST(TheEnvironment, StaysAsItIsEvenWithNoPlaceForACache) {
  REQUIRE_POCL_ALONE();
  IN_A_NEW_PROCESS([] {
    const ScratchFolder folder;
    write(folder / "file", "");
    setenv("POCL_CACHE_DIR", (folder / "file/cache").c_str(), 1);
    setenv("TMPDIR", folder.path().c_str(), 1);
    const std::vector<std::string> before = environment();
    EXPECT_TRUE(same(Harness("gpugray").process(sample_picture()), gray(sample_picture(), "NV12")));
    EXPECT_EQ(environment(), before);
  });
}

TEST(PoclsCache, IsRepairedOnlyWhenPoclIsTheDevice) {
  REQUIRE_POCL_ALONE();
  IN_A_NEW_PROCESS([] {
    const ScratchFolder cache;
    setenv("POCL_CACHE_DIR", cache.path().c_str(), 1);
    write(cache / "AB/CDEF/program.bc", "BC");
    Harness("gpugray device-type=gpu").take_errors();
    EXPECT_TRUE(fs::exists(cache / "AB/CDEF/program.bc"));
    const Harness on_pocl("gpugray");
    EXPECT_FALSE(fs::exists(cache / "AB/CDEF/program.bc"));
  });
}

/// In each round, eight streams have a frame that is taller than any before.
void expect_streams_of_many_sizes_to_run_at_once(const std::string& element) {
  constexpr int kStreams = 8, kRounds = 20, kWidth = 2048;
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(kStreams).c_str(), 1);
  std::barrier together(kStreams);
  std::vector<std::jthread> streams;
  for (int stream = 0; stream < kStreams; ++stream) {
    streams.emplace_back([&, stream] {
      Harness harness(element);
      for (int round = 0; round < kRounds; ++round) {
        const int height = 1000 + 4 * (round * kStreams + stream), size = kWidth * height;
        harness.set_input("video/x-raw,format=GRAY8,framerate=25/1,width=" + std::to_string(kWidth) +
                          ",height=" + std::to_string(height));
        auto frame = own(gst_buffer_new_allocate(nullptr, size, nullptr));
        gst_buffer_memset(frame.get(), 0, round, size);
        together.arrive_and_wait();
        guint8 last = 0xff;
        gst_buffer_extract(harness.process(std::move(frame)).get(), size - 1, &last, 1);
        EXPECT_EQ(last, round);
      }
    });
  }
}

TEST(Pocl, RunsOneKernelForStreamsOfManySizesAtOnce) {
  REQUIRE_POCL_ALONE();
  for (const char* element :
       {"gpuflip",
        "gpukernel source=\"float4 shade(Frame frame, int x, int y) { return pixel(frame, x, y); }\""})
    IN_A_NEW_PROCESS([element] { expect_streams_of_many_sizes_to_run_at_once(element); });
}

TEST(TheKernelCache, MayBeDeletedAtAnyPointOfAStream) {
  IN_A_NEW_PROCESS([] {
    const ScratchFolder folder;
    for (const char* variable : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"})
      setenv(variable, (folder / "cache").c_str(), 1);
    const auto delete_it = [&] { fs::remove_all(folder / "cache"); };
    const Picture input = sample_picture();

    Harness running("gpuflip");
    delete_it();  // The program is built, and none of its kernels has run.
    EXPECT_TRUE(same(running.process(input), flip(input, "NV12")));
    delete_it();
    running.set("video-direction=90r");
    EXPECT_TRUE(same(running.process(input), flip(input, "NV12", reference::Direction::right_90)));
    delete_it();
    EXPECT_TRUE(same(Harness("gpuflip", "video/x-raw,format=RGBA").process(input), flip(input, "RGBA")));
    delete_it();
    EXPECT_TRUE(same(Harness("gpugray").process(input), gray(input, "NV12")));
  });
}

}  // namespace
}  // namespace support
