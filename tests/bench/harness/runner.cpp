#include "harness/runner.hpp"

#include <benchmark/benchmark.h>
#include <glib.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <set>
#include <thread>

namespace bench {
namespace {

void precompute(const std::vector<Case>& cases) {
  // Neighbouring cases wait for the same frames, so the threads take them in a scattered order.
  std::vector<const Case*> order;
  for (const Case& each : cases) {
    if (each.precompute) order.push_back(&each);
  }
  std::ranges::sort(order, {}, [](const Case* each) { return std::hash<std::string>{}(each->name); });

  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(std::clamp(g_get_num_processors(), 1U, 16U));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t i = next++; i < order.size(); i = next++) {
        try {
          order[i]->precompute();
        } catch (const std::exception&) {
          // The case meets the same failure again, and reports it.
        }
      }
    });
  }
}

/// One case as a benchmark: each repetition is a sample, and all share one trial.
class Repetitions {
 public:
  Repetitions(const Case& measured, Result& result) : case_(measured), result_(result) {}

  void operator()(benchmark::State& state) {
    const Sample sample = take();
    if (!result_.problem.empty()) return state.SkipWithError(result_.problem.c_str());
    while (state.KeepRunning()) state.SetIterationTime(sample.microseconds / 1e6);
    for (const auto& [name, value] : sample.figures) state.counters[name] = value;
    state.SetLabel(result_.note);
  }

 private:
  Sample take() {
    Sample sample;
    try {
      if (taken_++ == 0) trial_ = case_.prepare();
      if (trial_.sample) {
        result_.note = trial_.note;
        sample = trial_.sample();
      }
    } catch (const std::exception& error) {
      result_.problem = error.what();
      result_.failed = dynamic_cast<const Unavailable*>(&error) == nullptr;
    }
    if (taken_ == case_.samples || !result_.problem.empty()) trial_ = {};
    return sample;
  }

  const Case& case_;
  Result& result_;
  Trial trial_;
  int taken_ = 0;
};

/// Keeps the statistics for the tables, and shows progress on standard error.
class Collector final : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(Results& results) : results_(results) {}

  bool ReportContext(const Context&) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    const auto result = std::ranges::find(results_.all, runs.front().run_name.function_name, &Result::name);
    if (result == results_.all.end()) return;
    for (const Run& run : runs) {
      if (!result->problem.empty()) break;
      const bool is_median = run.aggregate_name.empty() || run.aggregate_name == "median";
      if (run.aggregate_name != "cv")
        result->values[is_median ? "" : run.aggregate_name] = run.GetAdjustedRealTime();
      if (!is_median) continue;
      for (const auto& [name, counter] : run.counters) result->values[name] = counter.value;
    }
    if (const auto time = result->value()) {
      std::fprintf(stderr, "%s %.1f us\n", result->name.c_str(), *time);
    } else {
      std::fprintf(stderr, "%s: %s\n", result->name.c_str(), result->problem.c_str());
    }
  }

 private:
  Results& results_;
};

void report_target(benchmark::State& state, const Target& target, const Results& results) {
  const auto verdict = Verdict::on(target, results);
  if (!verdict) return state.SkipWithError("not measured");
  while (state.KeepRunning()) {
  }
  state.counters = {{"ours", verdict->ours},
                    {"peer", verdict->peer},
                    {"ratio", verdict->ratio},
                    {"goal", target.goal},
                    {"margin", verdict->margin}};
  state.SetLabel(target.label);
}

}  // namespace

std::optional<double> Result::value(const std::string& figure) const {
  const auto found = values.find(figure);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Results::value(const std::string& name, const std::string& figure) const {
  const auto found = std::ranges::find(all, name, &Result::name);
  return found == all.end() ? std::nullopt : found->value(figure);
}

std::optional<Verdict> Verdict::on(const Target& target, const Results& results) {
  const auto ours = results.value(target.ours, target.figure);
  const auto peer = target.rule == Rule::AtMost ? 1 : results.value(target.peer, target.figure);
  if (!ours || !peer) return std::nullopt;
  if (target.rule == Rule::Faster) return Verdict{*ours, *peer, *peer / *ours, *peer / *ours / target.goal};
  const double limit = target.goal * *peer + target.allowance;
  return Verdict{*ours, *peer, (*ours - target.allowance) / *peer, *ours > 0 ? limit / *ours : 1};
}

void select_cases(Suite& suite) {
  const Options& options = suite.options;
  const auto matches = [&](const std::string& name) {
    return g_regex_match_simple(options.only.c_str(), name.c_str(), {}, {}) != 0;
  };
  std::erase_if(suite.targets,
                [&](const Target& target) { return !matches(target.ours) || options.launches > 0; });
  std::set<std::string> needed;
  for (const Target& target : suite.targets) needed.insert({target.ours, target.peer});
  std::erase_if(suite.cases, [&](const Case& each) {
    return !needed.contains(each.name) && (options.targets_only || !matches(each.name));
  });
}

Results run_cases(const Suite& suite) {
  precompute(suite.cases);
  Results results;
  results.all.reserve(suite.cases.size());
  for (const Case& each : suite.cases) {
    benchmark::RegisterBenchmark(each.name.c_str(),
                                 Repetitions(each, results.all.emplace_back(Result{each.name})))
        ->Iterations(1)
        ->Repetitions(each.samples)
        ->ReportAggregatesOnly()
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  for (const Target& target : suite.targets) {
    benchmark::RegisterBenchmark(("target/" + target.label).c_str(), [&](benchmark::State& state) {
      report_target(state, target, results);
    })->Iterations(1);
  }
  Collector collector(results);
  benchmark::RunSpecifiedBenchmarks(&collector);
  return results;
}

}  // namespace bench
