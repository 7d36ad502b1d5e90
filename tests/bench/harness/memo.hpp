#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace bench {

/// Makes each value once, and keeps it. Threads make different values at the same time.
template <typename T>
class Memo {
 public:
  const T& get(const std::string& key, const std::function<T()>& make) {
    Entry& entry = entry_for(key);
    const std::scoped_lock lock(entry.mutex);
    if (!entry.value) entry.value = make();
    return *entry.value;
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<T> value;
  };

  Entry& entry_for(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return entries_[key];
  }

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

}  // namespace bench
