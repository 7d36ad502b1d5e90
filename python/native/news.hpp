#pragma once

#include <gst/gst.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace gpufilters::python {

/// What a pipeline's elements have posted. Their threads may outlive the pipeline. Thread-safe.
class News {
 public:
  static std::shared_ptr<News> of(GstElement* pipeline);

  void forget();
  /// The first since `forget`, if there is one.
  void throw_error() const;
  std::vector<std::string> take_warnings();
  /// Takes the first that the action posts on this thread, or gives an empty text. It does not throw.
  static std::string warning_during(const std::function<void()>& action);
  /// Whether every sink has had the end of its stream, after waiting that long for it. Throws an error.
  bool await_end(std::chrono::nanoseconds patience);

 private:
  void hear(GstMessage* message);

  mutable std::mutex mutex_;
  std::condition_variable heard_;
  std::string error_;
  std::vector<std::string> warnings_;
  bool has_ended_ = false;
};

/// Leaves out the name and password of any URI in the text.
std::string without_passwords(const char* text);

}  // namespace gpufilters::python
