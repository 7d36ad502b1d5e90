#include "filters/common/table.hpp"

#include <algorithm>

namespace gpufilters {

void Table::store(Workspace& workspace, std::span<const int> numbers) {
  const std::span<const std::byte> bytes = std::as_bytes(numbers);
  workspace.take(device_, bytes.size());
  const std::size_t slot_bytes = std::max(bytes.size(), host_.get() != nullptr ? slot_bytes_ : 0);
  workspace.take(host_, kSlots * slot_bytes);
  slot_bytes_ = slot_bytes;

  const std::size_t slot = stored_++ % kSlots;
  uploaded_[slot].wait();
  std::byte* copy = (*host_).data() + slot * slot_bytes;
  std::ranges::copy(bytes, copy);
  uploaded_[slot] = engine_.compute([&] { engine_.queue().upload(*device_, copy, bytes.size()); });
}

}  // namespace gpufilters
