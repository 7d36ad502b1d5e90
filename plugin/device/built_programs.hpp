#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace gpufilters {

/// A device's programs, by their contents. A build holds up only those who want the same. Thread-safe.
template <typename Built>
class BuiltPrograms {
 public:
  /// `build` gives the pointer, unless that is known. If it throws, the next caller tries again.
  template <typename Build>
  std::shared_ptr<const Built> get(std::string_view contents, Build build) {
    const std::shared_ptr<Entry> entry = entry_for(contents);
    const std::scoped_lock lock(entry->building);
    if (!entry->built) entry->built = build();
    return entry->built;
  }

 private:
  /// Far more than the plugin's own, but users' texts have no end.
  static constexpr std::size_t kMostKept = 64;

  struct Entry {
    std::string contents;
    std::mutex building;
    std::shared_ptr<const Built> built;
  };

  std::shared_ptr<Entry> entry_for(std::string_view contents) {
    std::shared_ptr<Entry> oldest;  // Released after the lock, since a driver may take its time over that.
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const auto& e) { return e->contents == contents; });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
      return entries_.front();
    }
    if (entries_.size() == kMostKept) {
      oldest = std::move(entries_.back());
      entries_.pop_back();
    }
    entries_.emplace_front(std::make_shared<Entry>())->contents = contents;
    return entries_.front();
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  ///< The most recently used first.
};

}  // namespace gpufilters
