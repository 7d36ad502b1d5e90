// What a benchmark declares: cases, which measure, and targets, which compare them.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/device_info.hpp"

namespace bench {

struct Options {
  std::vector<std::string> pictures;
  std::string only;  ///< A regular expression for the names of cases.
  std::string h264;
  bool targets_only = false;
  bool unchecked = false;
  bool list = false;
  bool sweep = false;
  int launches = 0;  ///< Above 0, a kernel is only launched this often, for a profiler.
};

/// One measurement.
struct Sample {
  double microseconds = 0;  ///< For one frame.
  std::map<std::string, double> figures{};
};

/// A case that is set up and checked. It holds its frames until it is dropped.
struct Trial {
  std::function<Sample()> sample;
  std::string note{};
};

/// Thrown by a case that needs something which this machine lacks. Any other exception is a failure.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A cell in a case's row of the filters' table, taken from another case.
struct Column {
  std::string header;
  std::string source;
  std::string figure{};  ///< Empty for the time.
};

struct Case {
  std::string name;  ///< FAMILY/WHAT.../WHO
  std::function<Trial()> prepare;
  int samples = 9;
  /// Slow work on the host, such as the reference's. It runs on all cores before anything is timed.
  std::function<void()> precompute{};
  std::vector<Column> columns{};  ///< A case with columns has a row in the filters' table.
};

enum class Rule {
  Faster,  ///< peer / ours is at least the goal.
  Within,  ///< (ours - allowance) / peer is at most the goal.
  AtMost,  ///< Ours is at most the goal, and there is no peer.
};

/// A guard against slowing. Its goal is one that the code reaches, with room for noise and other machines.
struct Target {
  std::string label;
  std::string ours;
  std::string peer;
  Rule rule;
  double goal;
  double allowance = 0;
  std::string figure{};  ///< What is compared, if not the time.
};

/// A device, and the WHO of its cases: "cuda", "opencl", "opencl1" and so on.
struct Contender {
  [[nodiscard]] bool is_cuda() const { return info.backend == gpufilters::Backend::Cuda; }
  [[nodiscard]] bool is_gpu() const { return info.shape == gpufilters::Shape::Gpu; }
  /// What makes one of our elements take it.
  [[nodiscard]] std::string properties() const {
    return std::string(" backend=") + name_of(info.backend) + " device-index=" + std::to_string(info.index);
  }

  std::string name;
  gpufilters::DeviceInfo info;
};

struct Suite {
  /// Jobs may share a peer, so a name that is there already is left as it is.
  void add(Case added) {
    if (std::ranges::find(cases, added.name, &Case::name) == cases.end()) cases.push_back(std::move(added));
  }

  /// The first that fits, or null.
  [[nodiscard]] const Contender* find(const std::function<bool(const Contender&)>& fits) const {
    for (const Contender& device : devices) {
      if (fits(device)) return &device;
    }
    return nullptr;
  }

  Options options;
  std::vector<Contender> devices;
  std::vector<Case> cases{};
  std::vector<Target> targets{};
};

using Clock = std::chrono::steady_clock;

inline double in_microseconds(std::chrono::nanoseconds time) {
  return static_cast<double>(time.count()) / 1e3;
}
inline double microseconds_since(Clock::time_point start) { return in_microseconds(Clock::now() - start); }

/// Times `work` by the host's clock, `count` times a sample.
inline Trial host_trial(std::function<void()> work, int count) {
  work();
  return {[work = std::move(work), count] {
    const auto start = Clock::now();
    for (int i = 0; i < count; ++i) work();
    return Sample{microseconds_since(start) / count};
  }};
}

}  // namespace bench
