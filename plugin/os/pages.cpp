#include "os/pages.hpp"

#include <sys/mman.h>

#include <cstdlib>

namespace gpufilters::os {

void FreePages::operator()(std::byte* pages) const { std::free(pages); }

Pages allocate_pages(std::size_t size) {
  constexpr std::size_t kPage = 4 << 10;
  constexpr std::size_t kHugePage = 2 << 20;  // These speed up a walk down a frame.
  const std::size_t page = size >= kHugePage / 2 ? kHugePage : kPage;
  const std::size_t rounded = (size + page - 1) / page * page;
  Pages pages(static_cast<std::byte*>(std::aligned_alloc(page, rounded)));
  if (pages && page == kHugePage) madvise(pages.get(), rounded, MADV_HUGEPAGE);
  return pages;
}

}  // namespace gpufilters::os
