#include "device/cuda/resources.hpp"

#include <algorithm>

namespace gpufilters::cuda {

CudaEvent::CudaEvent(ContextPtr context, Timing timing)
    : handle(std::move(context), "create an event", driver().cuEventDestroy, driver().cuEventCreate,
             CU_EVENT_BLOCKING_SYNC | (timing == Timing::On ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING)) {}

void CudaEvent::wait() const {
  handle.context()->call("finish a frame", driver().cuEventSynchronize, handle.get());
}

bool CudaEvent::finished() const {
  const CUresult result = handle.context()->attempt(driver().cuEventQuery, handle.get());
  if (result == CUDA_ERROR_NOT_READY) return false;
  check(result, "finish a frame");
  return true;
}

std::chrono::nanoseconds CudaEvent::since(const Event& start) const {
  float milliseconds = 0;
  handle.context()->call("time its work", driver().cuEventElapsedTime, &milliseconds,
                         static_cast<const CudaEvent&>(start).handle.get(), handle.get());
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(milliseconds));
}

std::shared_ptr<CudaEvent> EventPool::take(const ContextPtr& context, Timing timing) {
  auto& spare = spare_[static_cast<std::size_t>(timing)];
  std::unique_ptr<CudaEvent> event;
  if (const std::scoped_lock lock(mutex_); !spare.empty()) {
    event = std::move(spare.back());
    spare.pop_back();
  }
  if (!event) event = std::make_unique<CudaEvent>(context, timing);
  return {event.release(), [pool = shared_from_this(), &spare](CudaEvent* returned) {
            const std::scoped_lock lock(pool->mutex_);
            spare.emplace_back(returned);
          }};
}

CudaBuffer::CudaBuffer(ContextPtr context, std::size_t size)
    : address(std::move(context), "allocate device memory", driver().cuMemFree, driver().cuMemAlloc, size) {}

CudaBuffer::CudaBuffer(ContextPtr context, void* borrowed)
    : address(std::move(context), reinterpret_cast<CUdeviceptr>(borrowed)) {}

PinnedMemory::PinnedMemory(ContextPtr context, std::size_t size)
    : memory_(std::move(context), "pin host memory", driver().cuMemFreeHost, driver().cuMemAllocHost, size) {}

namespace {

void* device_address_of(const Context& context, const PinnedMemory& memory) {
  CUdeviceptr address = 0;
  context.call("share host memory", driver().cuMemHostGetDevicePointer, &address, memory.data(), 0);
  return reinterpret_cast<void*>(address);
}

}  // namespace

SharedBuffer::SharedBuffer(const ContextPtr& context, std::unique_ptr<PinnedMemory> memory)
    : CudaBuffer(context, device_address_of(*context, *memory)), host(std::move(memory)) {}

CudaImage::View::View(const ContextPtr& context, const CUDA_RESOURCE_DESC& rows,
                      const CUDA_TEXTURE_DESC& sampler)
    : start(rows.res.pitch2D.devPtr),
      stride(rows.res.pitch2D.pitchInBytes),
      texture(context, "create a texture", driver().cuTexObjectDestroy, driver().cuTexObjectCreate, &rows,
              &sampler, nullptr) {}

CudaImage::CudaImage(ContextPtr context, const ImageFormat& format, Alignment alignment)
    : context_(std::move(context)),
      format_(format),
      alignment_(alignment),
      own_(context_, stride() * format.height) {}

std::size_t CudaImage::stride() const {
  return (format_.row_bytes() + alignment_.stride - 1) / alignment_.stride * alignment_.stride;
}

bool CudaImage::show(CUdeviceptr start, std::size_t stride, CUstream stream) {
  if (start % alignment_.start != 0 || stride % alignment_.stride != 0 || stride < format_.row_bytes())
    return false;
  const auto known = std::ranges::find_if(
      views_, [&](const View& view) { return view.start == start && view.stride == stride; });
  if (known != views_.end()) {
    views_.splice(views_.begin(), views_, known);
    return true;
  }

  // Pools recycle their frames, so this many views are reached only when a pool has been replaced.
  constexpr std::size_t kMaxViews = 128;
  if (views_.size() == kMaxViews) {
    context_->call("finish a frame", driver().cuStreamSynchronize, stream);
    views_.clear();
  }

  CUDA_RESOURCE_DESC rows{};
  rows.resType = CU_RESOURCE_TYPE_PITCH2D;
  rows.res.pitch2D = {
      .devPtr = start,
      .format = format_.sample_bytes == 1 ? CU_AD_FORMAT_UNSIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT16,
      .numChannels = static_cast<unsigned>(format_.channels),
      .width = static_cast<std::size_t>(format_.width),
      .height = static_cast<std::size_t>(format_.height),
      .pitchInBytes = stride};
  CUDA_TEXTURE_DESC sampler{};
  sampler.addressMode[0] = sampler.addressMode[1] = CU_TR_ADDRESS_MODE_CLAMP;
  sampler.filterMode = CU_TR_FILTER_MODE_LINEAR;
  views_.emplace_front(context_, rows, sampler);
  return true;
}

CudaKernel::CudaKernel(std::shared_ptr<const Handle<CUmodule>> module, const char* name)
    : module_(std::move(module)) {
  const Context& context = *module_->context();
  context.call("load a kernel", driver().cuModuleGetFunction, &function_, module_->get(), name);
  context.call("load a kernel", driver().cuFuncGetAttribute, &max_group_size_,
               CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function_);
  context.call("load a kernel", driver().cuFuncGetAttribute, &architecture_, CU_FUNC_ATTRIBUTE_PTX_VERSION,
               function_);
}

}  // namespace gpufilters::cuda
