#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "device/beside_captures.hpp"
#include "device/cuda/driver.hpp"
#include "os/process.hpp"

namespace gpufilters::cuda {

/// A CUcontext. Whatever owns a handle in it also holds this, so that the context outlives the handle.
class Context {
 public:
  Context(CUcontext handle, std::shared_ptr<void> owner) : handle_(handle), owner_(std::move(owner)) {}

  [[nodiscard]] CUcontext handle() const { return handle_; }
  [[nodiscard]] bool lost() const { return lost_; }

  /// Makes the context current for as long as it lives, and then leaves the thread's as it was.
  class Entry {
   public:
    explicit Entry(const Context& context) : outer_(entered_) {
      if (outer_ == &context) return;
      result_ = driver().cuCtxPushCurrent(context.handle_);
      if (result_ == CUDA_SUCCESS) entered_ = &context;
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      CUcontext popped = nullptr;
      if (std::exchange(entered_, outer_) != outer_) driver().cuCtxPopCurrent(&popped);
    }

    [[nodiscard]] CUresult result() const { return result_; }

   private:
    static inline thread_local const Context* entered_ = nullptr;
    BesideCaptures exemption_;
    const Context* outer_;
    CUresult result_ = CUDA_SUCCESS;
  };

  /// Calls a driver function in this context.
  template <typename Function, typename... Arguments>
  CUresult attempt(Function function, Arguments... arguments) const noexcept {
    if (os::is_forked_from_driver_user()) return CUDA_ERROR_NOT_INITIALIZED;
    const Entry entry(*this);
    const CUresult result = entry.result() == CUDA_SUCCESS ? function(arguments...) : entry.result();
    if (is_fatal(result)) lost_ = true;
    return result;
  }

  /// As attempt, but throws on failure.
  template <typename Function, typename... Arguments>
  void call(const char* action, Function function, Arguments... arguments) const {
    check(attempt(function, arguments...), action);
  }

 private:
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
