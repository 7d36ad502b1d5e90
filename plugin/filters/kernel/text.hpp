#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gpufilters {

/// What is wrong with a user's text, with its name and line.
class TextError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A user's `shade` and its helpers, and their translation into what follows kernels/kernel.cl.
class KernelText {
 public:
  /// `name` is only for messages. Throws TextError for the mistakes that need no compiler.
  KernelText(std::string name, std::string_view written);

  [[nodiscard]] const std::string& translation() const { return translation_; }
  [[nodiscard]] bool uses_previous() const { return uses_previous_; }
  [[nodiscard]] bool uses_feedback() const { return uses_feedback_; }

  /// The first mistake that a compiler's log finds in the translation, which follows so many lines.
  [[nodiscard]] std::optional<TextError> mistake_in(std::string_view log, int lines_before) const;

 private:
  void translate();
  [[nodiscard]] TextError error_at(int line, std::string_view what) const;

  std::string name_;
  std::string written_;  ///< With line feeds alone.
  std::string translation_;
  int shade_line_ = 0;
  bool uses_previous_ = false;
  bool uses_feedback_ = false;
};

}  // namespace gpufilters
