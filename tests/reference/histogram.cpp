#include "reference/histogram.hpp"

#include <numeric>

#include "reference/convert.hpp"

namespace reference {
namespace {

/// 1 for each pixel that counts.
Plane counted_pixels(const Picture& picture, const HistogramSettings& settings) {
  const auto within = [](int at, int start, int size) {
    return at >= start && (size == 0 || at - start < size);
  };
  const Rectangle& region = settings.region;
  return Plane::of(picture.width, picture.height, [&](int x, int y) {
    return within(x, region.x, region.width) && within(y, region.y, region.height) &&
           !(settings.skip_transparent && pixel_at(picture, x, y).alpha == 0);
  });
}

/// The picture whose components are the channels.
Picture samples_of(const Picture& picture, Channels channels) {
  const auto in_8_bits = [&](const Encoding& to) {
    const ColorConversion recolor(picture.encoding, to);
    return paint(to, picture.width, picture.height,
                 [&](int x, int y) { return Pixel{recolor(pixel_at(picture, x, y).color)}; });
  };
  if (channels == Channels::rgb) return in_8_bits("RGB");
  if (channels == Channels::luma) return from_levels(luma(picture), "GRAY8");
  if (picture.format().family == Family::yuv) return picture;
  return in_8_bits({"Y444", Range::limited, Matrix::bt709});
}

/// A subsampled sample counts once if any of its pixels does.
Bins count(const Picture& samples, int component, const Plane& counted) {
  const Plane& plane = samples.components[component];
  Plane wanted(plane.width, plane.height);
  for (int y = 0; y < counted.height; ++y) {
    for (int x = 0; x < counted.width; ++x) {
      wanted(x / samples.format().span_x(component), y / samples.format().span_y(component)) |= counted(x, y);
    }
  }
  Bins bins{};
  for (size_t i = 0; i < plane.values.size(); ++i) {
    bins.at(narrow(plane.values[i], samples.encoding, component)) += wanted.values[i];
  }
  return bins;
}

Channel summarize(const std::string& name, const Bins& bins, unsigned bottom, unsigned top) {
  Channel channel{name, bins};
  const uint64_t total = std::accumulate(bins.begin(), bins.end(), uint64_t{0});
  if (total == 0) return channel;
  uint64_t below = 0;
  for (unsigned level = 0; level < 256; ++level) {
    const uint32_t count = bins.at(level);
    if (count == 0) continue;
    if (below == 0) channel.min = level;
    if (2 * below < total) channel.median = level;
    channel.max = level;
    channel.mean += static_cast<double>(count) * level;
    if (level <= bottom) channel.clipped_low += count;
    if (level >= top) channel.clipped_high += count;
    below += count;
  }
  for (double* sum : {&channel.mean, &channel.clipped_low, &channel.clipped_high}) {
    *sum /= static_cast<double>(total);
  }
  return channel;
}

std::vector<std::string> names_of(Channels channels) {
  if (channels == Channels::rgb) return {"red", "green", "blue"};
  if (channels == Channels::yuv) return {"y", "u", "v"};
  return {"luma"};
}

}  // namespace

Histogram histogram(const Picture& picture, const HistogramSettings& settings) {
  const Plane counted = counted_pixels(picture, settings);
  const Picture samples = samples_of(picture, settings.channels);
  const std::vector<std::string> names = names_of(settings.channels);
  const bool limited = samples.encoding.range == Range::limited;

  Histogram result;
  result.pixels = std::accumulate(counted.values.begin(), counted.values.end(), 0);
  for (int c = 0; c < samples.format().colors(); ++c) {
    const unsigned limited_top = c == 0 ? 235 : 240;
    result.channels.push_back(
        summarize(names[c], count(samples, c, counted), limited ? 16 : 0, limited ? limited_top : 255));
  }
  return result;
}

}  // namespace reference
