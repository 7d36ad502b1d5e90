#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>

namespace gpufilters::os {

/// Runs tasks in order, on threads that all strands share. It is for the application's code: a task may block
/// for ever, which holds up no other strand, and nobody waits for one without a limit. Thread-safe.
class Strand {
 public:
  using Task = std::function<void()>;

  Strand();

  /// Tasks that are still to run when the strand goes run all the same. They do not throw.
  void post(Task task);
  /// Waits until all tasks have run. False if it gave up: one has taken `patience`, or is the caller.
  bool settle(std::chrono::milliseconds patience);
  /// Waits, for `limit` at most, until no more than `backlog` tasks are left.
  void throttle(std::size_t backlog, std::chrono::milliseconds limit);
  /// While this is set, the two above give up at once.
  void set_hurried(bool hurried);
  /// Drops the tasks that have not begun.
  void cancel();

 private:
  struct State;

  std::shared_ptr<State> state_;
};

/// Runs `helper` at once on one of the strands' threads, or never, if helpers already fill the processors.
void start_helper(Strand::Task helper);

}  // namespace gpufilters::os
