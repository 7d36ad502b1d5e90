#include <glib.h>

#include <filesystem>
#include <sstream>

#include "families.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

// An element builds the kernels for all of its settings, so one stands for the rest.
constexpr std::pair<const char*, const char*> kElements[] = {{"canny", "gpucanny"},
                                                             {"gray", "gpugray"},
                                                             {"binarize", "gpubinarize"},
                                                             {"mirror", "gpuflip"},
                                                             {"rotate", "gpurotate angle=30"},
                                                             {"histogram", "gpuhistogram"},
                                                             {"scale", "gpuscale"},
                                                             {"levels", "gpulevels"},
                                                             {"debayer", "gpudebayer"},
                                                             {"warp", "gpuwarp"},
                                                             {"blur", "gpublur"},
                                                             {"morphology", "gpumorphology"}};

/// The time is the whole program's. `cache` replaces every cache of kernels, unless it is empty.
Sample run_program(const Contender& device, std::string element, const fs::path& cache = {}) {
  std::string program = fs::read_symlink("/proc/self/exe").replace_filename("gpufilters-first-frame");
  if (!fs::exists(program)) throw Unavailable("It needs " + program + ".");
  std::string backend = name_of(device.info.backend);
  std::string index = std::to_string(device.info.index);
  char* arguments[] = {program.data(), backend.data(), index.data(), element.data(), nullptr};
  g_auto(GStrv) environment = g_get_environ();
  for (const char* name : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) {
    if (!cache.empty()) environment = g_environ_setenv(environment, name, cache.c_str(), TRUE);
  }

  g_autofree char* output = nullptr;
  g_autofree char* errors = nullptr;
  g_autoptr(GError) error = nullptr;
  int status = 0;
  const auto start = Clock::now();
  if (!g_spawn_sync(nullptr, arguments, environment, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, nullptr, nullptr,
                    &output, &errors, &status, &error)) {
    throw std::runtime_error(error->message);
  }
  Sample sample{microseconds_since(start)};
  if (status != 0) throw std::runtime_error(std::string("The program failed: ") + errors);
  std::istringstream(output) >> sample.figures["driver_us"] >> sample.figures["first_frame_us"];
  return sample;
}

Sample run_cold(const Contender& device, const std::string& element) {
  char* const made = g_dir_make_tmp("gpufilters-bench-XXXXXX", nullptr);
  if (made == nullptr) throw Unavailable("It needs a temporary folder.");
  const std::shared_ptr<char> cache(made, [](char* folder) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    g_free(folder);
  });
  // GStreamer's registry is not ours to rebuild.
  fs::create_symlink(fs::path(g_get_user_cache_dir()) / "gstreamer-1.0", fs::path(made) / "gstreamer-1.0");
  return run_program(device, element, made);
}

}  // namespace

void add_startup(Suite& suite) {
  for (const Contender& device : suite.devices) {
    for (const auto& each : kElements) {
      const std::string name = each.first, element = each.second;
      const std::string warm = "startup/" + name + "/warm/" + device.name;
      const auto warmed = [=, &device] {
        if (!device.is_cuda()) run_program(device, element);  // CUDA's kernels are compiled already.
        return Trial{[=, &device] { return run_program(device, element); }};
      };
      suite.add({warm, warmed, 1});
      const auto add_target = [&](const std::string& state, const std::string& measured, double goal) {
        suite.targets.push_back(
            {device.name + ", " + name + ", " + state + " cache: first frame after the driver", measured, "",
             Rule::AtMost, goal, 0, "first_frame_us"});
      };
      // Canny has the most code, and stands for all where a driver takes long to start.
      if (name == "canny" || !device.is_gpu()) add_target("warm", warm, 0.5e6);
      if (device.is_gpu()) continue;

      const std::string cold = "startup/" + name + "/cold/" + device.name;
      suite.add(
          {cold, [=, &device] { return Trial{[=, &device] { return run_cold(device, element); }}; }, 1});
      add_target("cold", cold, 6e6);
    }
  }
}

}  // namespace bench
