#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "device/device.hpp"

namespace gpufilters::opencl {

/// Buffers over other people's memory. OpenCL does not define what two of them over the same bytes do, so
/// those who read one frame at once, as after a tee, share one. Thread-safe.
class HostViews : public std::enable_shared_from_this<HostViews> {
 public:
  /// Calls `make` if the bytes have no view yet. Null if they overlap one that does not serve.
  std::shared_ptr<const Buffer> borrow(const std::byte* memory, std::size_t size,
                                       const std::function<std::unique_ptr<Buffer>()>& make);

 private:
  struct View {
    std::size_t size;
    std::weak_ptr<const Buffer> buffer;
  };

  std::mutex mutex_;
  std::condition_variable ended_;
  std::map<std::uintptr_t, View> views_;
};

}  // namespace gpufilters::opencl
