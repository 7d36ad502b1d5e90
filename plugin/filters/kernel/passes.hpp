// The passes that make CUDA's C++ and OpenCL C read a nested text alike, in their order. They throw Mistake.
// kernels/kernel/dialect.h has the macros and prefixes that they write.
#pragma once

#include <set>
#include <span>

#include "filters/kernel/tokens.hpp"

namespace gpufilters::text {

using Names = std::set<std::string, std::less<>>;

/// One outside any other, for as long as the text's own run stays as it is.
struct Function {
  std::span<Token> head;  ///< From its type to its parameters.
  Token* body;            ///< Null for a prototype.
  std::string before{};   ///< Declarations that the translation puts first.

  [[nodiscard]] Token& name() const { return head[head.size() - 2]; }
  [[nodiscard]] Token& parameters() const { return head.back(); }
};

struct Declarations {
  explicit Declarations(Tokens& code);

  std::vector<Function> functions;
  std::vector<std::span<Token>> constants;
  Names function_names;
};

/// A user's function hides the vocabulary's of its name and kind. This appends the other kinds as the user's
/// own.
void add_hidden_overloads(Tokens& code);
/// Names, numbers, conversions and enums.
void respell(Tokens& code, const Names& functions);
/// Asks for loops over a few pixels to be unrolled, so that neighbours share what they load and convert.
void unroll_neighbourhoods(Tokens& body, const Names& functions);
/// A processor would stop the program at an integer's division by 0, or of the least by -1.
void guard_divisions(Tokens& body);
/// Neither API allows it, and PoCL would never finish inlining.
void refuse_recursion(std::vector<Function>& functions);
inline constexpr const char* kCallsItself = " calls itself; use a loop";
/// Gives functions and constants the qualifiers that each compiler wants.
void qualify(const Declarations& declared);

}  // namespace gpufilters::text
