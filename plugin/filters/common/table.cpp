#include "filters/common/table.hpp"

#include <algorithm>
#include <cstring>

namespace gpufilters {

void Table::store(Workspace& workspace, std::span<const int> numbers) {
  const std::span<const std::byte> bytes = std::as_bytes(numbers);
  const auto slot_at = [this](std::size_t slot) { return (*host_).data() + slot * slot_bytes_; };
  if (exists() && size_ == bytes.size() &&
      std::memcmp(slot_at((stored_ - 1) % kSlots), bytes.data(), size_) == 0)
    return;
  size_ = 0;
  if (!exists() || bytes.size() > slot_bytes_) {
    // New memory makes the device's work wait, so a table that has grown once gets room to spare.
    const std::size_t room = std::max(bytes.size(), exists() ? 2 * slot_bytes_ : 0);
    workspace.take(device_, room);
    workspace.take(host_, kSlots * room);
    slot_bytes_ = room;
  }

  const std::size_t slot = stored_++ % kSlots;
  uploaded_[slot].wait();
  std::byte* copy = slot_at(slot);
  std::ranges::copy(bytes, copy);
  uploaded_[slot] = engine_.compute([&] { engine_.queue().upload(*device_, copy, bytes.size()); });
  size_ = bytes.size();
}

}  // namespace gpufilters
