#pragma once

#include "filters/common/steps.hpp"

namespace gpufilters {

/// A filter between its steps, as in an element.
template <typename Filter>
class Prepared {
 public:
  using Settings = typename Filter::Settings;

  explicit Prepared(Engine& engine) : filter(engine), workspace_(engine), steps_(engine) {}

  void prepare(const FrameInfo& input, const FrameInfo& output, const Settings& settings) {
    needs_ = needs_of(filter, Repacker::unpacked(input), Repacker::unpacked(output), settings);
    inner_ = steps_.prepare(input, output, needs_);
    workspace_.prepare(filter, inner_.input, inner_.output, settings);
  }

  /// The filter is told of its output, which is all that gpudraw needs and the same as gpublur's input.
  void stage(const auto&... particulars) { filter.stage(workspace_, inner_.output, particulars...); }

  /// With the settings that it was prepared for.
  void run(const Job& job, const Settings& settings) {
    steps_.run(job, needs_, [&](const Job& inner) { run_filter(filter, inner, settings); });
  }
  /// For a filter that takes more than its settings.
  void run(const Job& job, const Settings& settings, double more) {
    steps_.run(job, needs_, [&](const Job& inner) { filter.run(inner, settings, more); });
  }
  void run(const Frame& source, const Frame& target, const Settings& settings) {
    run({source, target}, settings);
  }

  Filter filter;

 private:
  Workspace workspace_;
  Steps steps_;
  Steps::Inner inner_;
  Needs needs_;
};

}  // namespace gpufilters
