#include "device/stock.hpp"

#include <algorithm>
#include <bit>

namespace gpufilters {

std::shared_ptr<Resource> Stock::take(Block kind, std::size_t size, const Allocate& allocate) {
  if (keeps_) {
    if (std::shared_ptr<Resource> kept = take_kept(kind, size)) return kept;
    try {
      return lend({kind, std::bit_ceil(size)}, count(allocate(std::bit_ceil(size)), std::bit_ceil(size)));
    } catch (const DeviceError&) {
      free_kept();  // The exact size may still fit.
    }
  }
  return lend({kind, size}, count(allocate(size), size));
}

std::shared_ptr<Resource> Stock::count(std::unique_ptr<Resource> memory, std::size_t size) {
  const std::scoped_lock lock(mutex_);
  peak_ = std::max<std::uint64_t>(peak_, held_ += size);
  return {memory.release(), [self = shared_from_this(), size](const Resource* released) {
            delete released;
            self->held_ -= size;
          }};
}

void Stock::set_keeping(bool keeps) {
  keeps_ = keeps;
  if (!keeps) free_kept();
}

std::shared_ptr<Resource> Stock::take_kept(Block kind, std::size_t size) {
  // A driver takes a millisecond over any allocation, which a few spare megabytes are worth.
  const std::size_t largest = std::max<std::size_t>(4 * size, 4 << 20);
  const std::scoped_lock lock(mutex_);
  const auto found = kept_.lower_bound({kind, size});
  if (found == kept_.end() || found->first > Key(kind, largest)) return nullptr;
  auto node = kept_.extract(found);
  return lend(node.key(), std::move(node.mapped()));
}

std::shared_ptr<Resource> Stock::lend(const Key& key, std::shared_ptr<Resource> block) {
  constexpr std::size_t kMostOfASize = 8;
  Resource* lent = block.get();
  return {lent, [this, key, block = std::move(block)](const Resource*) mutable {
            const std::shared_ptr<Resource> returned = std::move(block);  // It keeps this stock alive.
            const std::scoped_lock lock(mutex_);
            if (keeps_ && kept_.count(key) < kMostOfASize) kept_.emplace(key, returned);
          }};
}

void Stock::free_kept() {
  decltype(kept_) freed;  // After the lock, since a driver may wait for the device.
  const std::scoped_lock lock(mutex_);
  freed.swap(kept_);
}

}  // namespace gpufilters
