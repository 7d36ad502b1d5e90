#pragma once

#include <Python.h>

#include <exception>
#include <functional>
#include <thread>

namespace gpufilters::python {

/// Calls `action` with the GIL released. An exiting interpreter ends a daemon thread that asks for the GIL by
/// unwinding it, which C++ does not survive, so such a thread sleeps here instead.
inline void without_gil(const std::function<void()>& action) {
  std::exception_ptr failure;
  PyThreadState* state = PyEval_SaveThread();
  try {
    action();
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gpufilters::python
