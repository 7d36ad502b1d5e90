#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>

#include "device/device.hpp"

namespace gpufilters {

/// Accounts for one kind of an engine's memory. Once sizes vary, it takes blocks in powers of two and keeps
/// some that come back, so that a new size seldom needs the driver. Thread-safe.
class Stock : public std::enable_shared_from_this<Stock> {
 public:
  enum class Block { Device, Shared, Host };
  using Allocate = std::function<std::unique_ptr<Resource>(std::size_t size)>;

  /// At least `size` bytes. No work may be using them when the last owner lets go.
  std::shared_ptr<Resource> take(Block kind, std::size_t size, const Allocate& allocate);
  /// Only counts `memory`, for as long as it lives.
  std::shared_ptr<Resource> count(std::unique_ptr<Resource> memory, std::size_t size);

  /// Turning it off frees what is kept.
  void set_keeping(bool keeps);
  [[nodiscard]] std::uint64_t peak() const { return peak_; }

 private:
  using Key = std::pair<Block, std::size_t>;

  std::shared_ptr<Resource> take_kept(Block kind, std::size_t size);
  std::shared_ptr<Resource> lend(const Key& key, std::shared_ptr<Resource> block);
  void free_kept();

  std::mutex mutex_;
  std::multimap<Key, std::shared_ptr<Resource>> kept_;
  std::atomic<bool> keeps_ = false;
  std::atomic<std::uint64_t> held_ = 0;
  std::atomic<std::uint64_t> peak_ = 0;
};

}  // namespace gpufilters
