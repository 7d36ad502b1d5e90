// A user's text as C's tokens, each of which the translation may respell.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters::text {

/// What is wrong with a text. Line 0 is all of it.
struct Mistake {
  int line;
  std::string what;
};

/// Compilers recurse, and so does the translation. Anything deeper could run out of stack.
inline constexpr int kDeepest = 100;

struct Token;

/// An index past either end gives a token without text.
struct Tokens : std::vector<Token> {
  using vector::vector;
  [[nodiscard]] const Token& peek(std::ptrdiff_t at) const;
};

/// Once a text is nested, a pair of brackets is one token, whose text is the opening one.
struct Token {
  enum class Kind { Mark, Name, Number, Character, Stray };

  /// `words` has a space between each two.
  [[nodiscard]] bool is(std::string_view words) const;
  [[nodiscard]] bool is_type() const;
  /// A name that is not C's own.
  [[nodiscard]] bool is_identifier() const;

  Kind kind = Kind::Mark;
  std::string text{};
  int line = 0;
  bool starts_line = false;
  bool follows_space = false;
  bool is_expanded = false;  ///< It names a macro inside which it was met, and so stays as it is.
  bool names_type = false;   ///< One of the text's own.
  int depth = 0;
  std::string spelling = text;  ///< The compiler gets this, all that is inside, and the ending.
  Tokens inside{};
  std::string ending{};
};

/// The lines of `text` end in line feeds. These three throw Mistake.
Tokens split(std::string_view text);
Tokens nest(Tokens flat);
Token enclose(std::string opening, Tokens inside, std::string ending, int line);

/// Shows `look` each token at any depth, as the run that it stands in and its place there.
void visit(Tokens& run, const std::function<void(Tokens& run, int at)>& look);
/// Each spelling, on its token's line unless that is before `first_line`.
std::string join(const Tokens& tokens, int first_line);
inline constexpr int kNoLines = std::numeric_limits<int>::max();

}  // namespace gpufilters::text
