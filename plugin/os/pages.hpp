#pragma once

#include <cstddef>
#include <memory>

namespace gpufilters::os {

struct FreePages {
  void operator()(std::byte* pages) const;
};
using Pages = std::unique_ptr<std::byte, FreePages>;

/// At least `size` bytes, in whole pages. Null if the system has no more.
Pages allocate_pages(std::size_t size);

}  // namespace gpufilters::os
