#pragma once

#include <array>
#include <csignal>

namespace gpufilters::os {

/// PoCL and its LLVM take over SIGINT, SIGFPE and others when they start. This puts the program's own
/// handlers back at the end of its scope, and leaves alone any that the program installed meanwhile.
class SignalKeeper {
 public:
  SignalKeeper();
  SignalKeeper(const SignalKeeper&) = delete;
  SignalKeeper& operator=(const SignalKeeper&) = delete;
  ~SignalKeeper();

 private:
  std::array<struct sigaction, 32> saved_{};
};

}  // namespace gpufilters::os
