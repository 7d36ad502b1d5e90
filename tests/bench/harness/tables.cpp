#include "harness/tables.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <set>

namespace bench {
namespace {

using Row = std::vector<std::string>;

std::string text(std::optional<double> value) {
  if (!value) return "";
  const double size = std::abs(*value);
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f",
                size >= 100 || size == 0 ? 0
                : size >= 10             ? 1
                                         : 2,
                *value);
  return digits.data();
}

/// The first row is the header. Columns that have nothing below it are left out.
void print_table(const char* title, std::vector<Row> rows) {
  if (rows.size() < 2) return;
  std::vector<std::size_t> widths(rows.front().size());
  Row rule;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    std::size_t& width = widths[column];
    for (std::size_t row = 1; row < rows.size(); ++row) width = std::max(width, rows[row][column].size());
    if (width > 0) width = std::max(width, rows.front()[column].size());
    rule.emplace_back(width, '-');
  }
  rows.insert(rows.begin() + 1, rule);

  std::printf("\n## %s\n\n", title);
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const int width = static_cast<int>(widths[column]);
      const bool is_number = row[column].find_first_not_of("0123456789.-") == std::string::npos;
      if (width > 0) std::printf("| %*s ", is_number ? width : -width, row[column].c_str());
    }
    std::puts("|");
  }
}

void print_filters(const Suite& suite, const Results& results) {
  std::vector<Row> rows;
  for (const Case& each : suite.cases) {
    const auto time = results.value(each.name);
    if (each.columns.empty() || !time) continue;
    const auto figure = [&](const char* name) { return results.value(each.name, name); };
    Row header = {"filter/format/size/picture/device", "median", "mean", "stddev", "submit", "Mpx/s", "GB/s"};
    Row row = {each.name.substr(each.name.find('/') + 1),
               text(time),
               text(figure("mean")),
               text(figure("stddev")),
               text(figure("submit_us")),
               text(*figure("pixels") / *time),
               text(*figure("bytes") / *time / 1e3)};
    for (const Column& column : each.columns) {
      header.push_back(column.header);
      row.push_back(text(results.value(column.source, column.figure)));
    }
    if (rows.empty()) rows.push_back(header);
    rows.push_back(row);
  }
  print_table("Filters (times in microseconds)", rows);
}

void print_others(const Suite& suite, const Results& results) {
  std::set<std::string> shown;
  for (const Case& each : suite.cases) {
    if (each.columns.empty() || !results.value(each.name)) continue;
    shown.insert(each.name);
    for (const Column& column : each.columns) {
      shown.insert(column.source);
    }
  }

  std::vector<Row> rows = {{"case", "median", "mean", "stddev", "figures"}};
  for (const Result& result : results.all) {
    if (shown.contains(result.name) || !result.value()) continue;
    std::string figures;
    for (const auto& [name, value] : result.values) {
      if (!name.empty() && name != "mean" && name != "stddev") figures += name + "=" + text(value) + " ";
    }
    rows.push_back({result.name, text(result.value()), text(result.value("mean")),
                    text(result.value("stddev")), figures});
  }
  print_table("Other cases (times in microseconds)", rows);
}

void print_notes(const Results& results) {
  const char* title = "\n## Notes\n\n";
  for (const Result& result : results.all) {
    const std::string& note = result.problem.empty() ? result.note : result.problem;
    if (note.empty()) continue;
    const char* kind = result.failed ? "FAILED: " : result.problem.empty() ? "" : "skipped: ";
    std::printf("%s- %s: %s%s\n", title, result.name.c_str(), kind, note.c_str());
    title = "";
  }
}

void print_targets(const Suite& suite, const Results& results) {
  std::vector<Row> rows = {{"target", "ours", "peer", "ratio", "goal", "verdict"}};
  for (const Target& target : suite.targets) {
    const std::string goal = (target.rule == Rule::Faster ? ">= " : "<= ") + text(target.goal);
    const bool has_peer = target.rule != Rule::AtMost;
    if (const auto verdict = Verdict::on(target, results)) {
      if (suite.options.sweep && verdict->margin >= 1) continue;
      rows.push_back({target.label, text(verdict->ours), has_peer ? text(verdict->peer) : "",
                      has_peer ? text(verdict->ratio) : "", goal, verdict->margin >= 1 ? "met" : "MISSED"});
    } else {
      rows.push_back({target.label, text(results.value(target.ours, target.figure)),
                      text(results.value(target.peer, target.figure)), "", goal, "not run"});
    }
  }
  print_table(suite.options.unchecked ? "Targets (OUTPUT NOT CHECKED)" : "Targets (times in microseconds)",
              rows);
}

}  // namespace

void print_tables(const Suite& suite, const Results& results) {
  print_filters(suite, results);
  if (!suite.options.sweep) print_others(suite, results);
  print_notes(results);
  print_targets(suite, results);
}

}  // namespace bench
