// gpufilters-devices: lists the devices that the elements can use, and tries them.
#include <glib.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <optional>
#include <utility>

#include "check.hpp"
#include "device/registry.hpp"
#include "device/unused_gpus.hpp"

namespace {

using namespace gpufilters;

struct Listing {
  std::vector<std::pair<Backend, Survey>> backends;
  std::optional<DeviceInfo> automatic;
  std::string problem;  ///< Why `auto` takes none.
  std::string advice;   ///< On GPUs that no back end has.
};

Listing list_devices() {
  Listing listing;
  for (const Backend backend : {Backend::Cuda, Backend::OpenCl})
    listing.backends.emplace_back(backend, survey(backend));
  try {
    listing.automatic = choose_device({});
  } catch (const DeviceError& error) {
    listing.problem = error.what();
  }
  const auto has_gpu = [](const auto& backend) {
    return std::ranges::count(backend.second.devices, DeviceType::Gpu, &DeviceInfo::type) > 0;
  };
  if (std::ranges::none_of(listing.backends, has_gpu)) listing.advice = advice_on_unused_gpus();
  return listing;
}

void print_text(const Listing& listing) {
  for (const auto& [backend, found] : listing.backends) {
    std::printf("%s%s%s\n", name_of(backend), found.devices.empty() ? ": unavailable: " : "",
                found.problem.c_str());
    std::string platform;
    for (const DeviceInfo& device : found.devices) {
      if (device.platform != platform) std::printf("  %s\n", (platform = device.platform).c_str());
      std::printf("  %c %d: %s\n       %s, %zu MiB, %d compute units, %s\n",
                  device == listing.automatic ? '*' : ' ', device.index, device.name.c_str(),
                  name_of(device.type), device.memory >> 20, device.compute_units,
                  device.has_images ? "images" : "no images");
    }
    for (const std::string& note : found.notes) std::printf("  ! %s\n", note.c_str());
  }
  if (!listing.advice.empty())
    std::printf("\nThis machine has a GPU that no driver offers. %s\n", listing.advice.c_str());
  if (listing.automatic) std::puts("\n* is the device that backend=auto takes.");
}

std::string quoted(const std::string& text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    json += g_ascii_iscntrl(letter) ? ' ' : letter;
  }
  return json + '"';
}

void print_json(const Listing& listing) {
  const auto boolean = [](bool value) { return value ? "true" : "false"; };
  const char* comma = "";
  std::printf("{\n  \"devices\": [");
  for (const auto& [backend, found] : listing.backends) {
    for (const DeviceInfo& device : found.devices) {
      std::printf(R"(%s
    {"backend": "%s", "index": %d, "name": %s, "platform": %s, "type": "%s", "memory": %zu, "compute-units": %d, "images": %s, "auto": %s})",
                  std::exchange(comma, ","), name_of(backend), device.index, quoted(device.name).c_str(),
                  quoted(device.platform).c_str(), name_of(device.type), device.memory, device.compute_units,
                  boolean(device.has_images), boolean(device == listing.automatic));
    }
  }
  comma = "";
  std::printf("\n  ],\n  \"unavailable\": {");
  for (const auto& [backend, found] : listing.backends) {
    if (found.devices.empty())
      std::printf("%s\n    \"%s\": %s", std::exchange(comma, ","), name_of(backend),
                  quoted(found.problem).c_str());
  }
  comma = "";
  std::printf("\n  },\n  \"notes\": [");
  for (const auto& [backend, found] : listing.backends) {
    for (const std::string& note : found.notes)
      std::printf("%s\n    %s", std::exchange(comma, ","), quoted(note).c_str());
  }
  if (!listing.advice.empty()) std::printf("%s\n    %s", comma, quoted(listing.advice).c_str());
  std::puts("\n  ]\n}");
}

bool try_every_device(const Listing& listing, Aim aim) {
  bool passed = true;
  for (const auto& [backend, found] : listing.backends) {
    for (const DeviceInfo& device : found.devices) {
      std::puts("");
      passed &= run_trials(device, aim);
    }
  }
  const char* success = aim == Aim::Check ? "Every result is right." : "Every kernel is compiled.";
  std::printf("\n%s\n", passed ? success : "Not every filter works on every device; see above.");
  return passed;
}

}  // namespace

int main(int count, char** arguments) {
  std::setlocale(LC_CTYPE, "");
  gboolean json = FALSE;
  gboolean check = FALSE;
  gboolean prepare = FALSE;
  gboolean version = FALSE;
  const std::array<GOptionEntry, 5> options = {
      {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", nullptr},
       {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Compare each filter on each device with known results",
        nullptr},
       {"prepare", 0, 0, G_OPTION_ARG_NONE, &prepare, "Compile every kernel into the cache", nullptr},
       {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", nullptr},
       {}}};
  g_autoptr(GOptionContext) parser = g_option_context_new(nullptr);
  g_option_context_set_summary(parser,
                               "Lists the CUDA and OpenCL devices that the gpufilters elements can "
                               "use.\nExits with 1 if backend=auto finds none, or if a check fails.");
  g_option_context_add_main_entries(parser, options.data(), nullptr);
  g_autoptr(GError) error = nullptr;
  if (!g_option_context_parse(parser, &count, &arguments, &error) || count > 1) {
    std::fprintf(stderr, "gpufilters-devices: %s. See --help.\n",
                 error != nullptr ? error->message : "It takes no arguments");
    return 2;
  }
  if (json && (check || prepare)) {
    std::fputs("gpufilters-devices: --json is only for the list. See --help.\n", stderr);
    return 2;
  }
  if (version) {
    std::puts("gpufilters-devices " GPUFILTERS_VERSION);
    return 0;
  }

  const Listing listing = list_devices();
  json ? print_json(listing) : print_text(listing);
  if (!listing.automatic) {
    std::fprintf(stderr, "%s\n", listing.problem.c_str());
    return 1;
  }
  if (!check && !prepare) return 0;
  return try_every_device(listing, check ? Aim::Check : Aim::Prepare) ? 0 : 1;
}
