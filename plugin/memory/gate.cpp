#include "memory/gate.hpp"

namespace gpufilters {

Lease Lease::to_read(const std::shared_ptr<Engine>& engine, MirroredBuffer& storage, const FrameInfo& frame) {
  Moments after;
  const Buffer& memory = storage.begin_read(*engine, after);
  return {{memory, frame}, std::move(after), [&storage](const Moment& kernels, bool) {
            storage.end_read(kernels);
            return kernels;
          }};
}

Lease Lease::to_write(const std::shared_ptr<Engine>& engine, MirroredBuffer& storage,
                      const FrameInfo& frame) {
  Moments after;
  const Buffer& memory = storage.begin_write(*engine, after);
  const bool is_padded = has_padding(storage, frame);
  if (!storage.exchange_padding_kept(is_padded) && is_padded)
    after = {engine->clear(memory, storage.size(), std::move(after))};
  return {{memory, frame}, std::move(after), [&engine, &storage](const Moment& kernels, bool host_is_next) {
            storage.end_write(engine, kernels);
            return host_is_next ? storage.start_download() : kernels;
          }};
}

}  // namespace gpufilters
