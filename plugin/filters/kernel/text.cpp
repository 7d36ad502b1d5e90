#include "filters/kernel/text.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "filters/kernel/expressions.hpp"
#include "filters/kernel/loops.hpp"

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

/// A compiler's words, with the user's own names.
std::string unprefixed(std::string words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at > 0 && std::string_view(" '\"(:").find(words[at - 1]) == std::string_view::npos) continue;
    for (const std::string_view prefix : {kNamePrefix, kFunctionPrefix}) {
      if (words.compare(at, prefix.size(), prefix) != 0) continue;
      words.erase(at, prefix.size());
      break;
    }
  }
  return words;
}

/// The names whose values are the same in every pixel and frame.
Names constants_of(const Tokens& tokens, const Declarations& declared) {
  Names constants;
  for (const auto& constant : declared.constants) {
    for (const auto& [name, dimensions] : constant.dimensions) constants.insert(name);
  }
  for (const Run& directive : tokens.directives) {
    const auto is_constant = [&](const Token& token) {
      return !token.is_identifier() || constants.contains(token.text);
    };
    if (directive[1].text == "define" && directive.size() > 3 &&
        std::all_of(directive.tokens.begin() + 3, directive.tokens.end(), is_constant))
      constants.insert(directive[2].text);
  }
  return constants;
}

/// Whether the text may call the vocabulary's function of that name, which one of the user's own would hide.
bool may_call(const Tokens& tokens, const Names& functions, std::string_view name) {
  const auto defines_it = [&](const Run& directive) {
    return directive[1].text == "define" && directive[2].text == name;
  };
  if (functions.contains(name) || std::ranges::any_of(tokens.directives, defines_it)) return false;
  for (int at = 0; at < tokens.code.size(); ++at) {
    if (tokens.code[at].text == name && tokens.code[at + 1].text == "(") return true;
  }
  return std::ranges::any_of(tokens.directives, [&](const Run& directive) {
    return std::ranges::count(directive.tokens, name, &Token::text) > 0;
  });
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
  Tokens tokens = split(written_);
  Run& code = tokens.code;
  const Declarations declared(code);
  Names functions;
  for (const auto& function : declared.functions) {
    functions.insert(code[function.name].text);
    if (code[function.name].text == "shade" && function.body != 0) shade_line_ = code[function.name].line;
    for (int at = function.body; function.body != 0 && at < function.last; ++at) {
      if (code[at].text == "static" && code[at + 1].text != "const")
        throw Mistake{code[at].line, "a variable cannot last from one pixel to the next; leave out static"};
    }
    for (int at = function.name, end = code.closing(at + 1); at < end; ++at) {
      if (code[at].text == "=") throw Mistake{code[at].line, "this is C, whose parameters have no defaults"};
    }
  }
  if (shade_line_ == 0)
    throw Mistake{0, "there is no shade. Define float4 shade(Frame frame, int x, int y)."};

  uses_previous_ = may_call(tokens, functions, "previous");
  uses_feedback_ = may_call(tokens, functions, "feedback");
  const Names constants = constants_of(tokens, declared);
  respell(code, 0, functions);
  for (const auto& function : declared.functions)
    guard_divisors(code, function.name, function.last, constants);
  unroll_neighbourhoods(code, functions);
  declared.qualify(code);
  // A pragma would mean something else to each compiler.
  std::erase_if(tokens.directives, [](const Run& directive) { return directive[1].text == "pragma"; });
  for (Run& directive : tokens.directives) {
    respell(directive, 2, functions);
    if (directive[1].text == "define") guard_divisors(directive, 3, directive.size() - 1, constants);
  }
  translation_ =
      join(tokens) +
      "FUNCTION user_float4 shaded(user_Frame frame, int a, int b) { return own_shade(frame, a, b); }\n";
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
