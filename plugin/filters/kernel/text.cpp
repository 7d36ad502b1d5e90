#include "filters/kernel/text.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "filters/kernel/passes.hpp"
#include "filters/kernel/preprocessor.hpp"

namespace gpufilters {
namespace {

using namespace text;

std::string with_line_feeds(std::string_view written) {
  std::string result;
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (!written.substr(at).starts_with("\r\n")) result += written[at] == '\r' ? '\n' : written[at];
  }
  return result;
}

/// The line that a message is about, and where its place ends: `:3:7` or `(3)`. Line 0 if it names none.
std::pair<int, std::size_t> place_in(std::string_view message) {
  const char* end = message.data() + message.size();
  for (std::size_t at = 0; (at = message.find_first_of(":(", at)) != message.npos;) {
    int line = 0;
    const char* next = std::from_chars(&message[at] + 1, end, line).ptr;
    const std::string_view rest(next, end);
    if (line > 0 && rest.starts_with(message[at] == ':' ? ":" : "):")) return {line, next - message.data()};
    ++at;
  }
  return {0, 0};
}

/// A compiler's words, without the translation's prefixes: user_, known_, inner_, and own_ with or without a
/// number.
std::string unprefixed(std::string words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at > 0 && std::string_view(" '\"(:").find(words[at - 1]) == std::string_view::npos) continue;
    const std::size_t letters = std::min(words.find_first_not_of("eiknorsuw", at), words.size());
    const std::size_t end = words.find_first_not_of("0123456789", letters);
    if (end != words.npos && words[end] == '_' &&
        Token{.text = words.substr(at, letters - at)}.is("user known inner own"))
      words.erase(at, end + 1 - at);
  }
  return words.find("never_recurs") == words.npos ? words : std::string("this function") + kCallsItself;
}

}  // namespace

KernelText::KernelText(std::string name, std::string_view written)
    : name_(std::move(name)), written_(with_line_feeds(written)) {
  try {
    translate();
  } catch (const Mistake& mistake) {
    throw error_at(mistake.line, mistake.what);
  }
}

void KernelText::translate() {
  Tokens code = nest(preprocess(split(written_)));
  add_hidden_overloads(code);
  Declarations declared(code);
  const Names& own = declared.function_names;
  respell(code, own);
  for (const Function& function : declared.functions) {
    if (std::ranges::count(function.parameters().inside, "=", &Token::text) > 0)
      throw Mistake{function.name().line, "this is C, whose parameters have no defaults"};
    if (function.body == nullptr) continue;
    if (function.name().is("shade")) shade_line_ = function.name().line;
    visit(function.body->inside, [this](Tokens& run, int at) {
      uses_previous_ |= run[at].spelling == "known_previous";
      uses_feedback_ |= run[at].spelling == "known_feedback";
    });
    unroll_neighbourhoods(function.body->inside, own);
    guard_divisions(function.body->inside);
  }
  if (shade_line_ == 0)
    throw Mistake{0, "there is no shade. Define float4 shade(Frame frame, int x, int y)."};
  refuse_recursion(declared.functions);
  qualify(declared);
  translation_ =
      join(code, 1) +
      "\nFUNCTION user_float4 shaded(user_Frame frame, int a, int b) { return own_shade(frame, a, b); }\n";
}

// NVRTC writes `file(3): error: words`, Clang `file:3:7: error: words`, and PoCL `error: file:3:7: words`.
std::optional<TextError> KernelText::mistake_in(std::string_view log, int lines_before) const {
  const auto last_line = std::ranges::count(translation_, '\n');
  std::istringstream messages{std::string(log)};
  std::string words;  // Of an error inside the vocabulary, until a note says where that was used.
  for (std::string message; std::getline(messages, message);) {
    const auto [number, end] = place_in(message);
    const std::size_t error = message.find("error");
    const std::size_t colon = message.find(": ", std::max(error, end));
    if (number > 0 && error < message.find("warning") && colon != message.npos)
      words = message.substr(colon + 2);
    const int line = number - lines_before;
    if (line > 0 && !words.empty())
      return error_at(line >= last_line ? shade_line_ : line, unprefixed(words));
  }
  return std::nullopt;
}

TextError KernelText::error_at(int line, std::string_view what) const {
  if (line == 0) return TextError(name_ + ": " + std::string(what));
  std::istringstream lines(written_);
  std::string quoted;
  for (int number = 0; number < line; ++number) std::getline(lines, quoted);
  quoted.erase(0, quoted.find_first_not_of(" \t"));
  constexpr std::size_t kLongest = 200;
  return TextError(name_ + ":" + std::to_string(line) + ": " + std::string(what) +
                   (quoted.size() <= kLongest ? "\n  " + quoted : ""));
}

}  // namespace gpufilters
