// Stands between the plugin and the OpenCL and CUDA drivers, to count calls and to make them fail.
#pragma once

#include <functional>
#include <set>
#include <string>

namespace seam {

/// What a driver call is for, whichever back end makes it.
enum class Purpose { describe, create, pin, compile, submit, finish };

/// Watches the drivers for as long as it lives. There is one at a time, made and destroyed while nothing
/// runs.
class Watch {
 public:
  Watch();
  Watch(const Watch&) = delete;
  ~Watch();

  /// Fails one call, counted from 1 among all those that follow.
  void fail_call(int number);

  /// Plays once for each driver call, which is made to fail. Gives the first that `play` did not survive, or
  /// "".
  std::string fail_each_call_in(const std::function<bool()>& play);

  /// Fails every call with this purpose.
  void fail_every(Purpose purpose);

  /// Fails only the next call with this purpose.
  void fail_next(Purpose purpose);

  /// Makes every OpenCL device give these bytes in answer to a CL_DEVICE_ question.
  void answer(unsigned question, std::string bytes);

  /// From now on the device accepts work but does none, and every wait reports a fault.
  void break_device();

  /// The next call that builds or loads a program waits until `mend`, and then fails.
  void hold_compiler();
  bool is_holding_compiler() const;

  /// Lets every call through again.
  void mend();

  /// The name of the last function that was made to fail, or "".
  std::string failed_function() const;

  int calls(Purpose purpose) const;
  int calls(std::initializer_list<const char*> functions) const;

  /// OpenCL queues that were made with profiling.
  int timed_queues() const;

  /// Buffers, mappings, images, kernels, queues and events that were made and not released since this began.
  int live_objects() const;

  /// The kernels that were launched in the CPU shape. PoCL finishes compiling each only then.
  std::set<std::string> launched_kernels() const;
};

}  // namespace seam
