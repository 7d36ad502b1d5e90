#include "filters/common/table.hpp"

#include <algorithm>

namespace gpufilters {

void Table::store(Workspace& workspace, std::span<const int> numbers) {
  const std::span<const std::byte> bytes = std::as_bytes(numbers);
  workspace.take(device_, bytes.size());
  workspace.take(host_, bytes.size());
  uploaded_.wait();
  std::ranges::copy(bytes, (*host_).data());
  uploaded_ = engine_.compute([&] { engine_.queue().upload(*device_, (*host_).data(), bytes.size()); });
}

}  // namespace gpufilters
