#pragma once

#include <gst/gst.h>

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "os/strand.hpp"

GST_DEBUG_CATEGORY_EXTERN(gpufilters_debug);

namespace gpufilters {

/// A setting with which an element cannot start. The text says what is wrong and what to do.
class SettingError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Tells the application what happens in one run, in order. A handler may do anything, such as seek or end
/// the stream, so while the element runs, handlers are called on a thread that the stream does not depend on.
/// Frames hold the reporter, so it can outlive the element. Thread-safe.
class Reporter : public std::enable_shared_from_this<Reporter> {
 public:
  using Report = std::function<void(GstElement*)>;

  explicit Reporter(GstElement* element) { g_weak_ref_init(&element_, element); }
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() { g_weak_ref_clear(&element_); }

  /// Until this, reports are made at once, by the caller.
  void begin_run() { running_ = true; }
  /// Delivers what is left. A frame that fails after this has nobody to tell.
  void end_run();

  void post(Report report);
  void notify(std::vector<GParamSpec*> properties);
  void warn(std::string text);
  /// Only the first is posted: later ones follow from it.
  void fail(const std::exception& error) noexcept;

  /// A bad buffer fails only itself. Any other failure lasts until a flush.
  [[nodiscard]] bool has_lasting_failure() const { return failure_ == Failure::Lasting; }
  void note_good_frame();
  void begin_flush() { strand_.set_hurried(true); }
  void end_flush();

  /// Waits until all reports so far are made. False if it gave up, because a handler seems to be waiting for
  /// the caller, or a flush has begun.
  bool settle();
  /// Slows a stream that is far ahead of its handlers.
  void throttle();

 private:
  enum class Failure { None, OfFrame, Lasting };

  GWeakRef element_{};
  os::Strand strand_;
  std::atomic<bool> running_ = false;
  std::atomic<Failure> failure_ = Failure::None;
};

void post_warning(GstElement* element, const std::string& text);

}  // namespace gpufilters
