#pragma once

#include <optional>

#include "harness/suite.hpp"

namespace bench {

struct Result {
  /// The median of a figure, or of the time for an empty name.
  [[nodiscard]] std::optional<double> value(const std::string& figure = {}) const;

  std::string name;
  std::map<std::string, double> values{};
  std::string note{};
  std::string problem{};  ///< Why there are no values.
  bool failed = false;
};

struct Results {
  [[nodiscard]] std::optional<double> value(const std::string& name, const std::string& figure = {}) const;

  std::vector<Result> all;  ///< In the order in which they ran.
};

struct Verdict {
  /// Nothing unless the target's cases were measured.
  static std::optional<Verdict> on(const Target& target, const Results& results);

  double ours;
  double peer;
  double ratio;
  double margin;  ///< The goal is met from 1 up.
};

/// Drops the cases that the options leave out. A case that stays keeps the peers of its targets.
void select_cases(Suite& suite);

/// Runs the cases through Google Benchmark, whose JSON also gets an entry for each target.
Results run_cases(const Suite& suite);

}  // namespace bench
