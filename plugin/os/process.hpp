// The two things that a process does which no driver expects: forking, and exiting while it works.
#pragma once

namespace gpufilters::os {

/// Whether this process was forked from one that had made an ExitDelay. The drivers' threads and locks then
/// stayed with the parent, and a call to one may never return.
bool is_forked_from_driver_user();

/// Makes `exit` on another thread wait until this goes, before it destroys the libraries' static objects.
/// It is for the stretches in which a driver starts or compiles, and runs no code of the application's.
class ExitDelay {
 public:
  ExitDelay();
  ExitDelay(const ExitDelay&) = delete;
  ExitDelay& operator=(const ExitDelay&) = delete;
  ~ExitDelay();

  /// Another thread is exiting already, so the stretch must not begin.
  [[nodiscard]] bool came_too_late() const { return too_late_; }

 private:
  bool too_late_ = false;
};

/// On the main thread, has its `exit` meet the ExitDelays before it destroys anything. Without that, it first
/// destroys what a driver has made since the latest delay began.
void expect_exit_on_this_thread();

}  // namespace gpufilters::os
