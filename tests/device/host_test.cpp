// The device layer in the process around it: choice of device, caches on disk, signals and locales.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>

#include "device/adder.hpp"
#include "device/kernel_cache.hpp"
#include "device/opencl/backend.hpp"
#include "device/registry.hpp"

namespace gpufilters::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Drivers read the environment once, so `body` runs in a fresh copy of this program.
void in_new_process(const std::function<void()>& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run_and_exit = [&] {
    const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    body();
    for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
    std::_Exit(result.Failed() ? 1 : 0);
  };
  EXPECT_EXIT(run_and_exit(), testing::ExitedWithCode(0), "");
}

bool is_new_process() { return !GTEST_FLAG_GET(internal_run_death_test).empty(); }

/// A test with an empty folder, which the processes that it starts share.
class WithFolder : public testing::Test {
 public:
  ~WithFolder() override { fs::remove_all(folder); }

 protected:
  WithFolder() {
    if (!is_new_process()) {
      std::string name = fs::temp_directory_path() / "gpufilters-test-XXXXXX";
      if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
      setenv(kVariable, name.c_str(), 1);
    }
    folder = std::getenv(kVariable);
  }

  std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) found.push_back(entry);
    }
    return found;
  }

  /// A folder that nobody can create, not even root.
  fs::path blocked() const {
    std::ofstream(folder / "file").put('x');
    return folder / "file" / "folder";
  }

  fs::path folder;

 private:
  static constexpr const char* kVariable = "GPUFILTERS_TEST_FOLDER";
};

/// Skips unless the back end that the environment allows has a device.
class WithDevice : public WithFolder {
 protected:
  void SetUp() override {
    if (is_new_process()) return;  // Its drivers must not start before its environment is set.
    try {
      choose_device(request);
    } catch (const DeviceError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  std::shared_ptr<Device> open() const { return open_device(choose_device(request)); }

  DeviceRequest request;
};

void expect_a_kernel_to_run(const std::shared_ptr<Device>& device) {
  const auto queue = device->create_queue(Timing::Off);
  const auto kernel = device->create_kernel(kAdder, "add");
  const auto buffer = device->allocate(16);
  std::array<std::byte, 16> bytes{};
  queue->clear(*buffer, bytes.size());
  add(*queue, *kernel, *buffer, *buffer, bytes.size(), 7);
  queue->download(bytes.data(), *buffer, bytes.size());
  queue->finish();
  EXPECT_EQ(std::to_integer<int>(bytes.back()), 7);
}

std::string error_of(const DeviceRequest& request) {
  try {
    return "no error, but " + choose_device(request).name;
  } catch (const DeviceError& error) {
    return error.what();
  }
}

using Choice = WithDevice;

TEST_F(Choice, AutoPrefersCudaThenAGpu) {
  in_new_process([] {
    unsetenv("GST_GPUFILTERS_BACKEND");
    const DeviceInfo chosen = choose_device({});
    EXPECT_EQ(chosen.backend, survey(Backend::Cuda).devices.empty() ? Backend::OpenCl : Backend::Cuda);
    for (const DeviceInfo& other : survey(chosen.backend).devices) {
      EXPECT_TRUE(chosen.type == DeviceType::Gpu || other.type != DeviceType::Gpu) << other.name;
    }
  });
}

TEST_F(Choice, EachListedDeviceIsFoundByItsIndexAndType) {
  const Backend backend = choose_device({}).backend;
  for (const DeviceInfo& listed : survey(backend).devices) {
    EXPECT_TRUE(choose_device({backend, DeviceType::Any, listed.index}) == listed) << listed.name;
    EXPECT_TRUE(choose_device({backend, listed.type, listed.index}) == listed) << listed.name;
    EXPECT_FALSE(listed.name.empty());
    EXPECT_GT(listed.memory, 0U);
  }
}

TEST_F(Choice, AWrongIndexOrTypeIsAnErrorThatListsTheDevices) {
  const DeviceInfo best = choose_device({});
  EXPECT_THAT(error_of({.index = 99}),
              AllOf(HasSubstr("99"), HasSubstr("device-index"), HasSubstr(best.name)));
  for (const DeviceInfo& listed : survey(best.backend).devices) {
    if (listed.type == DeviceType::Accelerator) return;
  }
  EXPECT_THAT(error_of({best.backend, DeviceType::Accelerator}),
              AllOf(HasSubstr("accelerator"), HasSubstr("device-type"), HasSubstr(best.name)));
}

TEST_F(Choice, ActingAsAGpuIsOffForZeroOrNothing) {
  in_new_process([] {
    unsetenv("GST_GPUFILTERS_ACT_AS_GPU");
    const std::vector<DeviceInfo> usual = survey(Backend::OpenCl).devices;
    for (const char* off : {"0", ""}) {
      setenv("GST_GPUFILTERS_ACT_AS_GPU", off, 1);
      EXPECT_TRUE(survey(Backend::OpenCl).devices == usual);
    }
  });
}

using NoDevice = WithFolder;

TEST_F(NoDevice, TheErrorSaysWhatWasTriedAndWhatToInstall) {
  in_new_process([&] {
    unsetenv("GST_GPUFILTERS_BACKEND");
    unsetenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_VENDORS", folder.c_str(), 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    EXPECT_THAT(error_of({}), AllOf(HasSubstr("CUDA:"), HasSubstr("OpenCL:"), HasSubstr("pocl-opencl-icd")));
    EXPECT_THAT(error_of({Backend::OpenCl}), AllOf(HasSubstr("OpenCL:"), Not(HasSubstr("CUDA:"))));
  });
}

TEST_F(NoDevice, AForcedBackEndNeverFallsBack) {
  in_new_process([] {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("GST_GPUFILTERS_BACKEND", "cuda", 1);
    EXPECT_THAT(error_of({}), AllOf(HasSubstr("CUDA:"), Not(HasSubstr("OpenCL:"))));
    setenv("GST_GPUFILTERS_BACKEND", "opencl", 1);
    EXPECT_THAT(error_of({Backend::Cuda}), AllOf(HasSubstr("CUDA:"), Not(HasSubstr("OpenCL:"))));
    setenv("GST_GPUFILTERS_BACKEND", "vulkan", 1);
    EXPECT_THAT(error_of({}), AllOf(HasSubstr("GST_GPUFILTERS_BACKEND"), HasSubstr("vulkan")));
  });
}

using Host = WithDevice;

TEST_F(Host, KeepsItsSignalHandlers) {
  in_new_process([&] {
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);  // An empty cache makes the compiler and the linker run.
    std::signal(SIGTERM, [](int) {});
    const auto handlers = [] {
      std::array<void (*)(int), 32> all{};
      for (int signal = 1; signal < std::ssize(all); ++signal) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        all[signal] = action.sa_handler;
      }
      return all;
    };
    const auto before = handlers();
    expect_a_kernel_to_run(open());
    const auto after = handlers();
    for (int signal = 1; signal < std::ssize(before); ++signal) {
      EXPECT_TRUE(after[signal] == before[signal]) << "signal " << signal;
    }
  });
}

TEST_F(Host, MayWriteDecimalsWithAComma) {
  if (!is_new_process()) {
    std::ofstream(folder / "source") << "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                                        "END LC_NUMERIC\n";
    // Its status is 1 even when it works, because the other categories are missing.
    const std::string command =
        "localedef -c -i \"$GPUFILTERS_TEST_FOLDER/source\" "
        "\"$GPUFILTERS_TEST_FOLDER/comma\" 2>/dev/null";
    if (std::system(command.c_str()) < 0 || !fs::exists(folder / "comma" / "LC_NUMERIC")) {
      GTEST_SKIP() << "localedef could not make a locale; install locales.";
    }
  }
  in_new_process([&] {
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
    setenv("LOCPATH", folder.c_str(), 1);
    ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
    expect_a_kernel_to_run(open());
    EXPECT_EQ(std::to_string(0.5), "0,500000");
  });
}

/// PoCL keeps its own cache, and trusts it.
class PoclCache : public WithDevice {
 protected:
  PoclCache() { request = {Backend::OpenCl, DeviceType::Cpu}; }
};

TEST_F(PoclCache, MayBeImpossibleToWrite) {
  in_new_process([&] {
    setenv("POCL_CACHE_DIR", blocked().c_str(), 1);
    setenv("TMPDIR", folder.c_str(), 1);
    expect_a_kernel_to_run(open());
  });
}

TEST_F(PoclCache, MayBeFilledByTwoProcessesAtOnce) {
  in_new_process([&] {
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
    const pid_t twin = fork();
    ASSERT_GE(twin, 0);
    expect_a_kernel_to_run(open());
    if (twin == 0) std::_Exit(HasFailure() ? 1 : 0);
    int status = -1;
    waitpid(twin, &status, 0);
    EXPECT_EQ(status, 0);
  });
}

TEST_F(PoclCache, MayBeDamaged) {
  const auto run = [&] {
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
    setenv("TMPDIR", folder.c_str(), 1);
    expect_a_kernel_to_run(open());
  };
  in_new_process(run);
  for (const bool zeroed : {false, true}) {  // What a full disk leaves, and what a power cut does.
    for (const fs::path& file : is_new_process() ? std::vector<fs::path>{} : files()) {
      const auto size = fs::file_size(file);
      fs::resize_file(file, zeroed ? 0 : size / 2);
      if (zeroed) fs::resize_file(file, size | 4);  // The length of a magic word and empty blocks.
    }
    in_new_process(run);
  }
}

/// Oclgrind stands in for a second vendor's driver, and for one with no cache of its own.
class SecondDriver : public PoclCache {
 protected:
  void SetUp() override {
    const char* vendors = std::getenv("OCL_ICD_VENDORS");
    const fs::path pocl = fs::path(vendors != nullptr ? vendors : "/etc/OpenCL/vendors") / "pocl.icd";
    if (!fs::exists(kOclgrind) || !fs::exists(pocl)) GTEST_SKIP() << "This needs Oclgrind and PoCL.";
    if (is_new_process()) return;
    fs::create_directory(folder / "vendors");
    std::ofstream(folder / "vendors" / "oclgrind.icd") << kOclgrind << '\n';
    fs::copy(pocl, folder / "vendors");
  }

  void install_drivers() const { setenv("OCL_ICD_VENDORS", (folder / "vendors").c_str(), 1); }

 private:
  static constexpr const char* kOclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
};

// With two platforms the loader starts their drivers earlier, to sort them.
TEST_F(SecondDriver, LeavesPoclUsableWithoutItsCache) {
  in_new_process([&] {
    install_drivers();
    setenv("POCL_CACHE_DIR", blocked().c_str(), 1);
    setenv("TMPDIR", folder.c_str(), 1);
    EXPECT_EQ(choose_device({Backend::OpenCl}).platform, "Oclgrind") << "it calls itself a GPU";
    EXPECT_EQ(choose_device(request).type, DeviceType::Cpu);
  });
}

TEST_F(SecondDriver, ReusesItsBinariesAndReplacesDamagedOnes) {
  in_new_process([&] {
    install_drivers();
    setenv("XDG_CACHE_HOME", folder.c_str(), 1);
    const auto run_in_new_context = [] {
      expect_a_kernel_to_run(opencl::open(choose_device({Backend::OpenCl})));
    };
    run_in_new_context();
    const fs::path entry = *fs::directory_iterator(folder / "gst-gpufilters");
    const auto stored = fs::last_write_time(entry);
    const auto size = fs::file_size(entry);

    run_in_new_context();
    EXPECT_EQ(fs::last_write_time(entry), stored);

    fs::resize_file(entry, size / 2);
    run_in_new_context();
    EXPECT_GT(fs::file_size(entry), size / 2);
  });
}

/// The cache for drivers that have none.
class KernelCache : public WithFolder {
 protected:
  using Binary = gpufilters::KernelCache::Binary;

  const gpufilters::KernelCache cache{folder / "not" / "yet" / "made"};
  const Binary binary = {'\n', 0, 255, '\n', 1, 2, 3};
};

TEST_F(KernelCache, GivesBackWhatWasLastStoredUnderAKey) {
  EXPECT_EQ(cache.load("one"), std::nullopt);
  cache.store("one", {9});
  cache.store("two", {8});
  cache.store("one", binary);
  EXPECT_EQ(cache.load("one"), binary);
  EXPECT_EQ(cache.load("two"), Binary{8});
  EXPECT_EQ(files().size(), 2U);
}

TEST_F(KernelCache, NoticesAnyChangedOrMissingByte) {
  cache.store("key", binary);
  const fs::path file = files().at(0);
  for (auto at = fs::file_size(file); at-- > 0;) {
    std::fstream(file, std::ios::in | std::ios::out).seekp(static_cast<std::streamoff>(at)).put('?');
    EXPECT_EQ(cache.load("key"), std::nullopt) << "byte " << at;
    fs::resize_file(file, at);
    EXPECT_EQ(cache.load("key"), std::nullopt) << "size " << at;
    cache.store("key", binary);
    EXPECT_EQ(cache.load("key"), binary);
  }
}

TEST_F(KernelCache, MayBeImpossibleToWrite) {
  const gpufilters::KernelCache unwritable(blocked());
  unwritable.store("key", binary);
  EXPECT_EQ(unwritable.load("key"), std::nullopt);
}

TEST_F(KernelCache, KeepsTheOldEntryAndLeavesNoLitterWhenTheDiskIsFull) {
  in_new_process([&] {
    cache.store("key", binary);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit room{4096, 4096};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &room), 0);
    cache.store("key", Binary(100'000, 1));
    EXPECT_EQ(cache.load("key"), binary);
    EXPECT_EQ(files().size(), 1U);
  });
}

TEST_F(KernelCache, NeverShowsHalfAnEntryToThoseWhoShareIt) {
  const auto use = [&](unsigned char mine) {
    for (int round = 0; round < 50; ++round) {
      cache.store("key", Binary(50'000, mine));
      const std::optional<Binary> loaded = cache.load("key");
      ASSERT_TRUE(loaded && *loaded == Binary(50'000, loaded->at(0)));
    }
  };
  const std::array others = {std::async(std::launch::async, use, 1), std::async(std::launch::async, use, 2)};
  use(3);
}

}  // namespace
}  // namespace gpufilters::test
