#include "os/signal_keeper.hpp"

#include "os/library.hpp"

namespace gpufilters::os {
namespace {

bool belongs_to_pocl(const struct sigaction& action) {
  const std::string library = Library::file_of(reinterpret_cast<void*>(action.sa_handler)).filename();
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

}  // namespace gpufilters::os
