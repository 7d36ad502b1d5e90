#pragma once

#include <optional>
#include <utility>

#include "elements/base/declarations.hpp"
#include "elements/base/worker.hpp"

namespace gpufilters {

static_assert(Readback<int>::kSlots > std::size_t{2} * kFramesInFlight,
              "A result must last until its frame has landed.");

/// The worker around one filter class. `ElementSettings` is the filter's Settings, or derives from them. An
/// element derives from this, adds `properties()`, and hides the other static functions if it moves pixels.
template <typename Filter, typename ElementSettings = typename Filter::Settings>
class FilterElement : public Worker, public Declarations<ElementSettings> {
 public:
  using Settings = ElementSettings;
  using Declarations<Settings>::typed;

  explicit FilterElement(Host& running) : Worker(running), filter(running.engine()) {}

  static Motion motion_of(const Settings& /*settings*/) { return {}; }
  static void copy_motion(const Settings& /*from*/, Settings& /*to*/) {}
  static void fill_frame(Settings& /*settings*/) {}

 protected:
  [[nodiscard]] virtual Needs needs(const Settings& settings, const FrameInfo& input,
                                    const FrameInfo& output) const {
    return needs_of(filter, input, output, settings);
  }
  [[nodiscard]] virtual Plan plan(const Settings& /*settings*/, const Arrival& /*frame*/) const { return {}; }
  virtual void stage(const Settings& /*settings*/, const Steps::Inner& /*frames*/, const Plan& /*plan*/) {}
  /// Only submits launches. What it returns may be empty.
  virtual Completion run(const Settings& settings, const Arrival& /*frame*/, const Job& job) {
    run_filter(filter, job, settings);
    return nullptr;
  }

  Filter filter;

 private:
  [[nodiscard]] Needs untyped_needs(const std::any& settings, const FrameInfo& input,
                                    const FrameInfo& output) const final {
    return needs(typed(settings), input, output);
  }
  [[nodiscard]] Plan plan_frame(const std::any& settings, const Arrival& frame) const final {
    return plan(typed(settings), frame);
  }
  void untyped_reserve(const std::any& settings, const FrameInfo& input, const FrameInfo& output) final {
    workspace.prepare(filter, input, output, typed(settings));
  }
  void untyped_stage(const std::any& settings, const Steps::Inner& frames, const Plan& plan) final {
    stage(typed(settings), frames, plan);
  }
  Completion untyped_run(const std::any& settings, const Arrival& frame, const Job& job) final {
    return run(typed(settings), frame, job);
  }
};

/// Makes the completions that publish what each frame has found.
template <typename T>
class Findings {
 public:
  explicit Findings(Host& host) : host_(host) {}

  /// A value that the host knows. It costs nothing while it stays the same.
  Transaction::Completion known(const T& value) {
    if (std::exchange(known_, value) == value) return nullptr;
    return [&host = host_, value] { host.publish(value); };
  }

  /// One that `read` gives once the frame is done.
  Transaction::Completion fetched(std::function<T()> read) {
    known_.reset();
    return [&host = host_, read = std::move(read)] { host.publish(read()); };
  }

 private:
  Host& host_;
  std::optional<T> known_;
};

template <typename Element>
GType register_element(const ElementNames& names, Intake intake = Intake::Raw) {
  return register_element_type(
      {.names = names,
       .intake = intake,
       .properties = Element::properties,
       .defaults = [] { return std::any(typename Element::Settings{}); },
       .motion_of = [](const std::any& settings) { return Element::motion_of(Element::typed(settings)); },
       .copy_motion = [](const std::any& from,
                         std::any& to) { Element::copy_motion(Element::typed(from), Element::typed(to)); },
       .fill_frame = [](std::any& settings) { Element::fill_frame(Element::typed(settings)); },
       .start = [](Host& host) -> std::unique_ptr<Worker> { return std::make_unique<Element>(host); }});
}

}  // namespace gpufilters
