#include <benchmark/benchmark.h>
#include <gst/gst.h>

#include <cstdio>

#include "device/registry.hpp"
#include "families.hpp"
#include "harness/tables.hpp"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

namespace bench {
namespace {

using gpufilters::Backend;

std::string taken(char* text) {
  g_autofree char* owned = text;
  return owned == nullptr ? "" : owned;
}

Options parse_options(int argc, char** argv) {
  char* only = nullptr;
  char* h264 = nullptr;
  char* json = nullptr;
  gboolean targets_only = FALSE;
  gboolean unchecked = FALSE;
  gboolean list = FALSE;
  gboolean sweep = FALSE;
  int launches = 0;
  const GOptionEntry entries[] = {
      {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Run the cases whose names match, and their targets' peers",
       "REGEX"},
      {"targets", 0, 0, G_OPTION_ARG_NONE, &targets_only, "Run only the cases that a target needs", nullptr},
      {"sweep", 0, 0, G_OPTION_ARG_NONE, &sweep,
       "Look for settings, formats and widths that are slow, unchecked", nullptr},
      {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Print the cases' names, and run none", nullptr},
      {"json", 0, 0, G_OPTION_ARG_FILENAME, &json, "Also write the results here", "FILE"},
      {"h264", 0, 0, G_OPTION_ARG_FILENAME, &h264, "An Annex B stream for NVIDIA's decoder", "FILE"},
      {"unchecked", 0, 0, G_OPTION_ARG_NONE, &unchecked, "Do not wait for the reference, while tuning",
       nullptr},
      {"launch", 0, 0, G_OPTION_ARG_INT, &launches, "For a profiler: launch each kernel N times, unchecked",
       "N"},
      {}};
  g_autoptr(GOptionContext) context = g_option_context_new("[PICTURE...]");
  g_option_context_set_summary(
      context,
      "Times every filter on every device, beside its peers. Pictures are JPEG or PNG.\n"
      "Tables go to standard output and progress to standard error.");
  g_option_context_add_main_entries(context, entries, nullptr);
  g_autoptr(GError) error = nullptr;
  if (!g_option_context_parse(context, &argc, &argv, &error)) throw std::runtime_error(error->message);
  g_autoptr(GRegex) regex = g_regex_new(only == nullptr ? "" : only, {}, {}, &error);
  if (regex == nullptr) throw std::runtime_error(error->message);

  // Google Benchmark takes the name of its JSON file only as an argument.
  std::string out = "--benchmark_out=" + taken(json);
  std::array arguments = {argv[0], out.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
  return {.pictures = {argv + 1, argv + argc},
          .only = taken(only),
          .h264 = taken(h264),
          .targets_only = targets_only != 0,
          .unchecked = unchecked != 0 || sweep != 0 || launches > 0,
          .list = list != 0,
          .sweep = sweep != 0,
          .launches = launches};
}

std::vector<Contender> find_devices() {
  gpufilters::choose_device({});  // Its error says what to install.
  const Backend wanted = gpufilters::effective_backend(Backend::Auto);
  std::vector<Contender> devices;
  for (const Backend backend : {Backend::Cuda, Backend::OpenCl}) {
    if (wanted != Backend::Auto && wanted != backend) continue;
    for (const gpufilters::DeviceInfo& info : gpufilters::survey(backend).devices) {
      devices.push_back({name_of(backend) + (info.index == 0 ? "" : std::to_string(info.index)), info});
    }
  }
  return devices;
}

void describe_run(const Suite& suite, const Pictures& pictures) {
  const auto describe = [](const std::string& key, const std::string& value) {
    std::printf("- %s: %s\n", key.c_str(), value.c_str());
    benchmark::AddCustomContext(key, value);
  };
  describe("host", taken(gst_version_string()) + ", " + std::to_string(g_get_num_processors()) + " cores");
  for (const Contender& device : suite.devices) describe(device.name, device.info.name);
  for (const Size size : {k720p, k1080p, k2160p}) {
    const Pictures::File* file = pictures.photo(size);
    describe("photo at " + name_of(size), file == nullptr ? "a drawn scene" : file->name);
  }
  if (suite.options.unchecked) describe("output", "not checked");
  std::fflush(stdout);
}

void add_families(Suite& suite, Checker& checker) {
  add_kernels(suite, checker);
  add_growth(suite, checker);
  add_elements(suite, checker);
  add_bus(suite, checker);
  add_overhead(suite, checker);
  add_region_elements(suite);
  add_mosaics(suite, checker);
  add_stabiliser(suite, checker);
  add_new_text(suite);
  add_endurance(suite, checker);
  add_startup(suite);
  add_access(suite, checker);
  add_choices(suite, checker);
  add_ways_in(suite);
  add_decoder(suite);
#ifdef HAVE_GL
  add_gl(suite, checker);
#endif
#ifdef HAVE_OPENCV
  add_opencv(suite, checker);
#endif
#ifdef HAVE_NPP
  add_npp(suite, checker);  // Last, since a fault in it would end the context that our filters use.
#endif
}

int run(const Options& options) {
  gst_init(nullptr, nullptr);
  GST_PLUGIN_STATIC_REGISTER(gpufilters);
  Checker checker(options);
  Suite suite{options, find_devices()};
  options.sweep ? add_sweep(suite, checker) : add_families(suite, checker);
  select_cases(suite);
  if (suite.cases.empty()) throw std::runtime_error("No case is selected. --list names them all.");
  if (options.list) {
    for (const Case& each : suite.cases) std::puts(each.name.c_str());
    return 0;
  }

  describe_run(suite, checker.pictures());
  const Results results = run_cases(suite);
  print_tables(suite, results);
  return std::ranges::any_of(results.all, &Result::failed) ? 1 : 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(bench::parse_options(argc, argv));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpufilters-bench: %s\n", error.what());
    return 2;
  }
}
