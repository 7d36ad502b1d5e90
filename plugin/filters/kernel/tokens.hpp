// A user's text as C's tokens, each of which the translation may respell.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gpufilters::text {

/// What is wrong with a text. Line 0 is all of it.
struct Mistake {
  int line;
  std::string what;
};

struct Token {
  enum class Kind { Name, Number, Character, Mark };

  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> texts) const;
  [[nodiscard]] bool opens() const { return is_one_of({"(", "[", "{"}); }
  [[nodiscard]] bool closes() const { return is_one_of({")", "]", "}"}); }
  /// A name that is not C's own.
  [[nodiscard]] bool is_identifier() const { return kind == Kind::Name && !is_keyword(); }
  [[nodiscard]] bool is_keyword() const;
  [[nodiscard]] bool is_type() const;

  Kind kind = Kind::Mark;
  std::string_view text{};
  int line = 0;
  bool follows_space = false;
  std::string spelling{};  ///< What the compiler gets.
};

/// The tokens of one directive, or all those of none.
struct Run {
  /// A token without text past either end.
  const Token& operator[](int at) const;
  std::string& spelling(int at) { return tokens.at(at).spelling; }
  [[nodiscard]] int size() const { return static_cast<int>(tokens.size()); }
  /// The bracket that closes the one at `at`, or else the last token.
  [[nodiscard]] int closing(int at) const;

  std::vector<Token> tokens;
};

struct Tokens {
  Run code;
  std::vector<Run> directives;
};

/// The lines of `text` end in line feeds, and it outlives the result. Throws Mistake.
Tokens split(std::string_view text);
/// Each spelling, on its token's line.
std::string join(const Tokens& tokens);

}  // namespace gpufilters::text
