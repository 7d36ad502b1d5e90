#include "os/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <list>
#include <vector>

namespace gpufilters::os {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

EnvironmentOverlay::EnvironmentOverlay(const std::string& name, const std::string& value) {
  struct Copy {
    std::string setting;
    std::vector<char*> entries;
  };
  static auto* const copies = new std::list<Copy>;  // Another thread may go on reading one at any time.
  Copy& copy = copies->emplace_back(Copy{name + "=" + value, {}});
  copy.entries.push_back(copy.setting.data());
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) copy.entries.push_back(*entry);
  copy.entries.push_back(nullptr);
  setting_ = copy.setting.data();
  environ = copy.entries.data();
}

EnvironmentOverlay::~EnvironmentOverlay() {
  // The setting comes first. What follows is the process's own, with whatever another thread has set
  // meanwhile.
  if (environ != nullptr && environ[0] == setting_) ++environ;
}

}  // namespace gpufilters::os
