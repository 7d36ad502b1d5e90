#include "filters/common/workspace.hpp"

#include <algorithm>

namespace gpufilters {

void Workspace::take_all_or_none(const FrameInfo& input, const std::function<void()>& reserve) {
  const auto keep_only = [this](std::size_t count) {
    if (kept_.size() > count) engine_.quiesce();
    kept_.resize(count);
  };
  if (input.format != input_.format || input.width != input_.width || input.height != input_.height)
    keep_only(0);
  input_ = input;

  const std::size_t before = kept_.size();
  try {
    reserve();
  } catch (...) {
    keep_only(before);
    throw;
  }
}

template <typename T>
void Workspace::keep(Scratch<T>& scratch, const std::shared_ptr<T>& memory, std::size_t size) {
  if (const auto smaller = std::ranges::find(kept_, std::shared_ptr<void>(scratch.memory_.lock()));
      smaller != kept_.end()) {
    engine_.quiesce();  // Earlier frames may still be using it.
    *smaller = memory;
  } else {
    kept_.push_back(memory);
  }
  scratch.memory_ = memory;
  scratch.size_ = size;
}

bool Workspace::take(Scratch<>& scratch, std::size_t size, Contents contents) {
  if (scratch.get() != nullptr && scratch.size_ >= size) return false;
  const std::shared_ptr<Buffer> memory = engine_.allocate(size);
  if (contents == Contents::Zeros) engine_.clear(*memory, size);
  keep(scratch, memory, size);
  return true;
}

void Workspace::take(Scratch<HostBuffer>& scratch, std::size_t size) {
  if (scratch.get() == nullptr || scratch.size_ < size) keep(scratch, engine_.allocate_host(size), size);
}

void Workspace::take(Scratch<Image>& scratch, const ImageFormat& format) {
  if (scratch.get() != nullptr) return;
  if (const std::shared_ptr<Image> image = engine_.create_image(format)) keep(scratch, image, 0);
}

}  // namespace gpufilters
