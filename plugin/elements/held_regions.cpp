#include "elements/held_regions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gpufilters {
namespace {

/// More than so many become the one box around them all, which hides no less.
constexpr std::size_t kMostHeld = 16384;
constexpr double kRoundingOfTime = 1e-6;

}  // namespace

void HeldRegions::see(const Rectangle& region, double when) {
  double& seen =
      last_seen_.try_emplace({region.x, region.y, region.x + region.width, region.y + region.height}, when)
          .first->second;
  seen = std::max(seen, when);
}

void HeldRegions::rescale(const Geometry& frame) {
  const Geometry before = std::exchange(frame_, frame);
  if (before == frame) return;
  const auto scaled = [](int start, int end, int from, int to) {
    const auto limited = [](double place) { return static_cast<int>(std::clamp(place, -0x1p26, 0x1p26)); };
    const int first = limited(std::floor(1.0 * start * to / from));
    return std::pair(first, limited(std::ceil(1.0 * end * to / from)) - first);
  };
  for (const auto& [edges, when] : std::exchange(last_seen_, {})) {
    const auto [x, width] = scaled(edges[0], edges[2], before.width, frame.width);
    const auto [y, height] = scaled(edges[1], edges[3], before.height, frame.height);
    see({x, y, width, height}, when);
  }
}

void HeldRegions::add(GstClockTime time, const Geometry& frame, const std::vector<Rectangle>& regions,
                      double hold) {
  const double step = clock_.advance(time), before = now_;
  now_ += std::abs(step);
  std::erase_if(last_seen_, [&](const auto& each) {
    return step < 0 || hold == 0 || now_ - each.second > hold + kRoundingOfTime;
  });
  rescale(frame);
  if (last_seen_.size() > kMostHeld) {
    Key around = last_seen_.begin()->first;
    for (const auto& [edges, when] : last_seen_)
      around = {std::min(around[0], edges[0]), std::min(around[1], edges[1]), std::max(around[2], edges[2]),
                std::max(around[3], edges[3])};
    last_seen_ = {{around, before}};
  }
  for (const Rectangle& region : regions) {
    if (region.width > 0 && region.height > 0) see(region, now_);
  }
}

std::vector<Rectangle> HeldRegions::all() const {
  std::vector<std::pair<Key, double>> held(last_seen_.begin(), last_seen_.end());
  std::ranges::stable_sort(held, std::greater{}, &std::pair<Key, double>::second);
  std::vector<Rectangle> regions;
  regions.reserve(held.size());
  for (const auto& [edges, when] : held)
    regions.push_back({edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]});
  return regions;
}

}  // namespace gpufilters
