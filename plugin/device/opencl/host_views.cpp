#include "device/opencl/host_views.hpp"

namespace gpufilters::opencl {

std::shared_ptr<const Buffer> HostViews::borrow(const std::byte* memory, std::size_t size,
                                                const std::function<std::unique_ptr<Buffer>()>& make) {
  const auto start = reinterpret_cast<std::uintptr_t>(memory);
  std::unique_lock lock(mutex_);
  while (true) {
    // Views do not overlap each other, so only the last that starts before the end can reach these bytes.
    const auto after = views_.lower_bound(start + size);
    if (after == views_.begin()) break;
    const auto& [its_start, view] = *std::prev(after);
    if (its_start + view.size <= start) break;
    if (its_start != start || view.size < size) return nullptr;
    if (std::shared_ptr<const Buffer> same = view.buffer.lock()) return same;
    ended_.wait(lock);
  }

  std::shared_ptr<const Buffer> buffer(make().release(),
                                       [self = shared_from_this(), start](const Buffer* ended) {
                                         delete ended;
                                         const std::scoped_lock erasing(self->mutex_);
                                         self->views_.erase(start);
                                         self->ended_.notify_all();
                                       });
  views_[start] = {size, buffer};
  return buffer;
}

}  // namespace gpufilters::opencl
