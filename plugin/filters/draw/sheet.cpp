#include "filters/draw/sheet.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "video/light.hpp"

namespace gpufilters {

void Sheet::hold(Workspace& workspace, std::span<const SharedBitmap> bitmaps, const Light& light) {
  constexpr std::size_t kSpareWords = 1 << 16;
  const bool is_usable = table_.exists() && !light.differs_from(light_);
  if (std::ranges::all_of(bitmaps,
                          [&](const SharedBitmap& each) { return is_usable && places_.contains(each); }))
    return;
  std::size_t needed = 0;
  for (const SharedBitmap& each : std::set(bitmaps.begin(), bitmaps.end())) needed += each->words.size();
  auto places = std::exchange(places_, {});  // Until the upload has been made.
  if (!is_usable || words_.size() > 2 * needed + kSpareWords || places.empty()) {
    words_.clear();
    places.clear();
  }
  light_ = light;
  for (const SharedBitmap& each : bitmaps) {
    if (!places.try_emplace(each, words_.size()).second) continue;
    const auto start = words_.insert(words_.end(), each->words.begin(), each->words.end());
    if (!each->is_argb || !light.differs_from({})) continue;
    std::pair<int, int> last{};  // Most neighbours have the same colour.
    std::transform(start, words_.end(), start, [&](int argb) {
      if (argb != last.first) last = {argb, in_light(argb, light)};
      return last.second;
    });
  }
  table_.store(workspace, words_);
  places_ = std::move(places);
}

}  // namespace gpufilters
