#include <deque>

#include "filters/binarize.hpp"
#include "filters/canny.hpp"
#include "filters/gray.hpp"
#include "filters/histogram.hpp"
#include "filters/rotate.hpp"
#include "making.hpp"

namespace bench {
namespace {

using namespace gpufilters;
using reference::Encoding;
using reference::Picture;

// An image sampler is within 2 levels of exact arithmetic, and the reference within 1.
constexpr int kSamplerTolerance = 3;

void append_bins(Bytes& bytes, std::span<const std::uint32_t> bins) {
  for (const std::byte each : std::as_bytes(bins)) bytes.push_back(static_cast<std::uint8_t>(each));
}

Launchable histogram(Engine& engine, const FrameInfo& input, const FrameInfo& output) {
  auto made = prepared<Histogram>(engine, input, output, {});
  return {[made](const Frame& source, const Frame&) { made->filter.count(source, {}); },
          [made, &engine] {
            const Histogram::Bins& bins = made->filter.fetch_bins();
            engine.queue().finish();
            Bytes bytes;
            append_bins(bytes, bins);
            return bytes;
          }};
}

Bytes plain_histogram(const Picture& picture, const Encoding&) {
  Bytes bytes;
  for (const reference::Channel& channel : reference::histogram(picture).channels)
    append_bins(bytes, channel.bins);
  return bytes;
}

}  // namespace

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all = {
      {"canny", filter<Canny>(), plain(reference::canny, {}), "gpucanny",
       "videoconvert ! edgedetect ! videoconvert"},
      {"gray", filter<Gray>(), plain(reference::gray, reference::Weights::luma), "gpugray",
       "videoconvert ! video/x-raw,format=GRAY8 ! videoconvert"},
      {"binarize", filter<Binarize>(), plain(reference::binarize, {}), "gpubinarize"},
      {"otsu", filter<Binarize>({.method = ThresholdMethod::Otsu}),
       plain(reference::binarize, {.method = reference::Method::otsu}), "gpubinarize method=otsu"},
      {"adaptive", filter<Binarize>({.method = ThresholdMethod::Adaptive}),
       plain(reference::binarize, {.method = reference::Method::adaptive}), "gpubinarize method=adaptive"},
      {"mirror", filter<Flip>(), plain(reference::flip, reference::Direction::horizontal), "gpuflip",
       "videoflip video-direction=horiz"},
      {"turn", filter<Flip>({Direction::Clockwise}), plain(reference::flip, reference::Direction::right_90),
       "gpuflip video-direction=90r", "videoflip video-direction=90r"},
      {"rotate", filter<Rotate>({.angle = 30}), plain(reference::rotate, {.angle = 30}), "gpurotate angle=30",
       "videoconvert ! rotate angle=-0.5235988 ! videoconvert", kSamplerTolerance},
      {"histogram", histogram, plain_histogram, "gpuhistogram"},
  };
  return all;
}

const Workload& kept(Workload workload) {
  static std::deque<Workload> all;
  return all.emplace_back(std::move(workload));
}

const Workload& workload_named(const std::string& name) {
  const auto found = std::ranges::find(workloads(), name, &Workload::name);
  if (found == workloads().end()) throw std::invalid_argument("There is no workload " + name + ".");
  return *found;
}

const std::vector<Workload>& rotation_ways() {
  const auto way = [](const char* name, Sampling sampling) {
    Workload workload = workload_named("rotate");
    workload.name = name;
    workload.make = filter<Rotate>({.angle = 30, .sampling = sampling});
    return workload;
  };
  static const std::vector<Workload> both = {way("rotate-by-sampler", Sampling::Image),
                                             way("rotate-by-arithmetic", Sampling::Buffer)};
  return both;
}

}  // namespace bench
