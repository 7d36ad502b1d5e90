// The elements that keep a raw frame's size, with what each must compute, and the checks that every test file
// shares.
#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "support/rig.hpp"

/// Skips the test unless all of the space-separated elements are installed.
#define REQUIRE_ELEMENTS(names)                                                      \
  if (const std::string missing = support::missing_element(names); !missing.empty()) \
  GTEST_SKIP() << "The element " << missing << " is not installed"

namespace support {

/// An element with settings that change the picture where it can, and keep its size.
struct Filter {
  std::string element;
  std::string settings;
  Picture (*apply)(const Picture& input, const Encoding& to);
  int tolerance = 0;  ///< In 8-bit levels, before any conversion.

  std::string description() const { return element + " " + settings; }
  bool counts() const { return element == "gpuhistogram"; }
};
const std::vector<Filter>& filters();
std::ostream& operator<<(std::ostream& out, const Filter& filter);

/// For tests that hold for all of those. Derive a suite from it and name that in FOR_EVERY_ELEMENT.
class ElementTest : public testing::TestWithParam<Filter> {
 protected:
  static const Filter& filter() { return GetParam(); }

  /// Whether `output`, and the next message if the element posts them, are what `input` should give.
  static testing::AssertionResult filtered(Rig& rig, const Picture& input, const Picture& output);

  /// Sends one frame through and judges it.
  static testing::AssertionResult filters(Harness& harness, const Picture& input);
  static testing::AssertionResult filters(Harness& harness, Owned<GstBuffer> buffer, const Picture& content);
};

#define FOR_EVERY_ELEMENT(suite)                                           \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(support::filters()), \
                           [](const auto& test) { return test.param.element; })

testing::AssertionResult same(const Picture& got, const Picture& want, int tolerance = 0);
testing::AssertionResult is_output_of(const Filter& filter, const Picture& input, const Picture& output);

/// Whether a histogram message, or the meta's structure, holds these bins and figures.
testing::AssertionResult reports(const GstStructure* message, const reference::Histogram& want);

/// Whether exactly one of `texts` is from this plugin's elements, and that one contains `words`.
testing::AssertionResult one_says(const std::vector<std::string>& texts, const std::string& words);

/// Plays one frame to the end of the stream. Whether it came out as `want`, or else there was one error.
bool gives_frame_or_one_error(Harness&& harness, const Picture& input, const Picture& want);

/// The device that the elements take by default.
struct TestDevice {
  std::string backend;
  bool is_cpu = false;
  bool has_own_memory = false;
};
TestDevice test_device();

/// Whether `backend=NAME` finds a device.
bool has_backend(const char* name);

/// Sets a variable, or removes it for null, for as long as this lives. No pipeline may run at either end.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value);
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Makes a device that shares host memory upload and download as a graphics card does.
class ScopedOwnMemory : ScopedVariable {
 public:
  ScopedOwnMemory() : ScopedVariable("GST_GPUFILTERS_ACT_AS_GPU", "1") {}
};

/// Runs `action` and returns the warnings and criticals that GLib logged, each of which otherwise fails a
/// test.
std::vector<std::string> logged_during(const std::function<void()>& action);

}  // namespace support
