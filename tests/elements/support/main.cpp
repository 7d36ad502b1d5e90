// Runs the tests on the plugin that is linked into this program. It starts no driver itself, so a test that
// runs in a process of its own finds them untouched.

#include <gst/gst.h>
#include <gtest/gtest.h>

#include <utility>

#include "support/checks.hpp"

extern "C" {
GST_PLUGIN_STATIC_DECLARE(gpufilters);
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// GLib abandons its first table of quarks on purpose when it outgrows it. A suppression cannot single that
// out, since GLib has no frame pointers, so what libraries allocate while they load is left out instead.
[[gnu::used, gnu::section(".preinit_array")]] static void (*const before_libraries_load)() = __lsan_disable;
[[gnu::constructor]] static void after_libraries_load() { __lsan_enable(); }
#endif

namespace {

thread_local std::vector<std::string>* expected_log = nullptr;

void on_log(const char* domain, GLogLevelFlags level, const char* text, gpointer data) {
  if ((level & (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL)) == 0) {
    g_log_default_handler(domain, level, text, data);
  } else if (expected_log != nullptr) {
    expected_log->emplace_back(text);
  } else {
    ADD_FAILURE() << "GLib logged: " << text;
  }
}

}  // namespace

std::vector<std::string> support::logged_during(const std::function<void()>& action) {
  std::vector<std::string> texts;
  expected_log = &texts;
  action();
  expected_log = nullptr;
  return texts;
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  gst_init(nullptr, nullptr);
  GST_PLUGIN_STATIC_REGISTER(gpufilters);
  const GLogFunc usual = g_log_set_default_handler(on_log, nullptr);
  const int status = RUN_ALL_TESTS();
  g_log_set_default_handler(usual, nullptr);
  gst_deinit();  // The leaks tracer reports here.
  return status;
}
