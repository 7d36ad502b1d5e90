#pragma once

#include <gst/gst.h>

#include <atomic>
#include <exception>
#include <string>

GST_DEBUG_CATEGORY_EXTERN(gpufilters_debug);

namespace gpufilters {

/// Posts one run's errors and warnings. Frames hold it, so it can outlive the element. Thread-safe.
class Reporter {
 public:
  explicit Reporter(GstElement* element) { g_weak_ref_init(&element_, element); }
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() { g_weak_ref_clear(&element_); }

  /// Only the first is posted: later ones follow from it.
  void fail(const std::exception& error) noexcept;
  [[nodiscard]] bool failed() const { return failed_; }
  /// The run is over, so a frame that fails now has nobody to tell.
  void detach() { g_weak_ref_set(&element_, nullptr); }

 private:
  GWeakRef element_{};
  std::atomic<bool> failed_ = false;
};

void post_warning(GstElement* element, const std::string& text);

}  // namespace gpufilters
