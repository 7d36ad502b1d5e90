#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "device/cuda/driver.hpp"

namespace gpufilters::cuda {

/// A CUcontext. Whatever owns a handle in it also holds this, so that the context outlives the handle.
class Context {
 public:
  Context(CUcontext handle, std::shared_ptr<void> owner) : handle_(handle), owner_(std::move(owner)) {}

  [[nodiscard]] CUcontext handle() const { return handle_; }
  [[nodiscard]] bool lost() const { return lost_; }

  /// Calls a driver function in this context, and leaves the thread's current context as it was.
  template <typename Function, typename... Arguments>
  CUresult attempt(Function function, Arguments... arguments) const noexcept {
    CUresult result = driver().cuCtxPushCurrent(handle_);
    if (result != CUDA_SUCCESS) return result;
    result = function(arguments...);
    CUcontext popped = nullptr;
    driver().cuCtxPopCurrent(&popped);
    if (is_fatal(result)) lost_ = true;
    return result;
  }

  /// As attempt, but throws on failure.
  template <typename Function, typename... Arguments>
  void call(const char* action, Function function, Arguments... arguments) const {
    check(attempt(function, arguments...), action);
  }

 private:
  static bool is_fatal(CUresult result) {
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ECC_UNCORRECTABLE || result == CUDA_ERROR_CONTEXT_IS_DESTROYED ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
  }

  CUcontext handle_;
  std::shared_ptr<void> owner_;
  mutable std::atomic<bool> lost_ = false;
};
using ContextPtr = std::shared_ptr<const Context>;

/// A handle in a context. It frees the handle if it was given the function for that.
template <typename T>
class Handle {
 public:
  using Destroy = CUresult (*)(T);

  Handle(ContextPtr context, T borrowed) : context_(std::move(context)), value_(borrowed) {}

  template <typename Create, typename... Arguments>
  Handle(ContextPtr context, const char* action, Destroy destroy, Create create, Arguments... arguments)
      : context_(std::move(context)), destroy_(destroy) {
    context_->call(action, create, &value_, arguments...);
  }

  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (destroy_ != nullptr) context_->attempt(destroy_, value_);
  }

  [[nodiscard]] const T& get() const { return value_; }
  [[nodiscard]] const ContextPtr& context() const { return context_; }

 private:
  ContextPtr context_;
  T value_{};
  Destroy destroy_ = nullptr;
};

}  // namespace gpufilters::cuda
