// For tests that need a process of their own.
#pragma once

#include <gio/gio.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "support/checks.hpp"

namespace support {

/// Calls a function in a new run of this program, where no driver has started. It must end, and pass.
#define IN_A_NEW_PROCESS(...) EXPECT_EXIT(exit_after(__VA_ARGS__), testing::ExitedWithCode(0), "")

[[noreturn]] inline void exit_after(const std::function<void()>& body) {
  alarm(300);
  body();
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  std::exit(result.Failed() ? 1 : 0);
}

inline std::string contents_of(const char* path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

inline void expect_all_six_work(const std::string& settings = "") {
  for (const Filter& filter : filters()) {
    EXPECT_TRUE(is_output_of(filter, sample_picture(),
                             Harness(filter.description() + " " + settings).process(sample_picture())));
  }
}

inline bool is_installed(const char* program) { return !take_text(g_find_program_in_path(program)).empty(); }

/// A program whose output the test reads. It is stopped when this goes.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command) {
    std::vector<const char*> words;
    for (const std::string& word : command) words.push_back(word.c_str());
    words.push_back(nullptr);
    process_.reset(g_subprocess_newv(words.data(), G_SUBPROCESS_FLAGS_STDOUT_PIPE, nullptr));
    if (!process_) throw std::runtime_error("cannot run " + command[0]);
    output_.reset(g_data_input_stream_new(g_subprocess_get_stdout_pipe(process_.get())));
  }
  Child(const Child&) = delete;
  ~Child() {
    signal(SIGTERM);
    wait();
  }

  /// The next line that contains `words`, or "" if the output ends first.
  std::string line_with(const std::string& words) {
    while (char* text = g_data_input_stream_read_line(output_.get(), nullptr, nullptr, nullptr)) {
      if (std::string line = take_text(text); line.find(words) != std::string::npos) return line;
    }
    return {};
  }

  /// All that is left of the output.
  std::string rest() {
    std::string text;
    while (char* line = g_data_input_stream_read_line(output_.get(), nullptr, nullptr, nullptr))
      text += take_text(line) + "\n";
    return text;
  }

  /// Returns whether it exited with 0.
  bool wait() { return g_subprocess_wait_check(process_.get(), nullptr, nullptr) != 0; }

  void signal(int number) { g_subprocess_send_signal(process_.get(), number); }

 private:
  Owned<GSubprocess> process_;
  Owned<GDataInputStream> output_;
};

}  // namespace support
