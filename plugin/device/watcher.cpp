#include "device/watcher.hpp"

#include <algorithm>

namespace gpufilters {

using namespace std::chrono_literals;

Watcher::~Watcher() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Watcher::Watch::postpone() {
  const Clock::time_point now = Clock::now();
  next = now + std::clamp<Clock::duration>((now - begun) / 2, 200us, 2ms);
}

void Watcher::watch(Poll poll) {
  {
    const std::scoped_lock lock(mutex_);
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
    added_.push_back({std::move(poll), Clock::now()});
    added_.back().postpone();
  }
  changed_.notify_one();
}

void Watcher::serve() {
  std::vector<Watch> watches;
  while (true) {
    {
      std::unique_lock lock(mutex_);
      const auto has_news = [this] { return stopping_ || !added_.empty(); };
      if (watches.empty()) {
        changed_.wait(lock, has_news);
      } else {
        changed_.wait_until(lock, std::ranges::min_element(watches, {}, &Watch::next)->next, has_news);
      }
      if (stopping_) return;
      std::ranges::move(added_, std::back_inserter(watches));
      added_.clear();
    }
    const Clock::time_point now = Clock::now();
    for (Watch& each : watches) {
      if (each.next > now) continue;
      if (each.poll()) each.poll = nullptr;
      each.postpone();
    }
    std::erase_if(watches, [](const Watch& each) { return !each.poll; });
  }
}

}  // namespace gpufilters
