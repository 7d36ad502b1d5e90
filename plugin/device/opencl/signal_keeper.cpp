#include "device/opencl/signal_keeper.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace gpufilters::opencl {
namespace {

bool belongs_to_pocl(const struct sigaction& action) {
  Dl_info where{};
  if (dladdr(reinterpret_cast<void*>(action.sa_handler), &where) == 0 || where.dli_fname == nullptr)
    return false;
  const std::string library = std::filesystem::path(where.dli_fname).filename();
  return library.starts_with("libpocl") || library.starts_with("libLLVM");
}

}  // namespace

SignalKeeper::SignalKeeper() {
  for (int signal = 1; signal < std::ssize(saved_); ++signal) sigaction(signal, nullptr, &saved_[signal]);
}

SignalKeeper::~SignalKeeper() {
  for (int signal = 1; signal < std::ssize(saved_); ++signal) {
    struct sigaction now {};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler != saved_[signal].sa_handler && belongs_to_pocl(now)) {
      sigaction(signal, &saved_[signal], nullptr);
    }
  }
}

}  // namespace gpufilters::opencl
