#pragma once

#include <string>

namespace gpufilters::os {

/// The variable's value, which is empty if it is not set.
std::string variable(const char* name);

/// For a library that takes a setting only from the environment, once, as it starts. While this lives,
/// `getenv` reads a copy of the environment with that setting in it. No variable is written or freed, so
/// unlike `setenv` this is safe beside threads that read them, and afterwards all are as they were.
class EnvironmentOverlay {
 public:
  EnvironmentOverlay(const std::string& name, const std::string& value);
  EnvironmentOverlay(const EnvironmentOverlay&) = delete;
  EnvironmentOverlay& operator=(const EnvironmentOverlay&) = delete;
  ~EnvironmentOverlay();

 private:
  const char* setting_;
};

}  // namespace gpufilters::os
