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
    const Steps::Inner inner = steps_.prepare(input, output, needs_);
    workspace_.prepare(filter, inner.input, inner.output, settings);
  }

  /// With the settings that it was prepared for.
  void run(const Job& job, const Settings& settings) {
    steps_.run(job, needs_, [&](const Job& inner) { run_filter(filter, inner, settings); });
  }
  void run(const Frame& source, const Frame& target, const Settings& settings) {
    run({source, target}, settings);
  }

  Filter filter;

 private:
  Workspace workspace_;
  Steps steps_;
  Needs needs_;
};

}  // namespace gpufilters
