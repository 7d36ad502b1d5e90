#include <algorithm>

#include "filters/kernel/passes.hpp"

namespace gpufilters::text {
namespace {

constexpr const char* kDivision = "(/";  // The text of a token that holds one with its operands.

bool is_cast(const Tokens& run, std::ptrdiff_t at) {
  const Token& first = run.peek(at).inside.peek(0);
  return run.peek(at).is("(") && !run.peek(at - 1).is("sizeof") &&
         (first.is_type() || first.is("const enum struct union") ||
          (first.names_type && (run[at].inside.size() == 1 || run[at].inside[1].is("* const"))));
}

bool ends_operand(const Tokens& run, std::ptrdiff_t at) {
  while (run.peek(at).is("++ --")) --at;
  const Token& token = run.peek(at);
  if (token.is("(")) return !is_cast(run, at) && !run.peek(at - 1).is("for if switch while");
  if (token.is("{")) return is_cast(run, at - 1);
  return token.kind == Token::Kind::Name
             ? token.is_identifier() || token.is("false true")
             : token.kind != Token::Kind::Mark || token.is("[") || token.is(kDivision);
}

/// Of the product that `run` ends in.
std::ptrdiff_t start_of_product(const Tokens& run) {
  std::ptrdiff_t at = std::ssize(run) - 1;
  while (ends_operand(run, at) || is_cast(run, at) || run.peek(at).is("* / % ! ~ . -> ++ -- sizeof") ||
         (run.peek(at).is("+ - &") && !ends_operand(run, at - 1)))
    --at;
  return at + 1;
}

/// Just past the operand, with its casts and signs, that starts at `at`.
std::ptrdiff_t end_of_operand(const Tokens& run, std::ptrdiff_t at) {
  while (run.peek(at).is("- + ! ~ * & ++ -- sizeof") || is_cast(run, at)) ++at;
  if (!ends_operand(run, at)) return at;
  for (++at; run.peek(at).is("( [ . -> ++ --");) at += run[at].is(". ->") ? 2 : 1;
  return std::min(at, std::ssize(run));
}

std::ptrdiff_t end_of_assigned_value(const Tokens& run, std::ptrdiff_t at) {
  for (int conditions = 0; at < std::ssize(run); ++at) {
    conditions += run[at].is("?") ? 1 : run[at].is(":") ? -1 : 0;
    if (run[at].is(";") || conditions < (run[at].is(",") ? 1 : 0)) break;
  }
  return at;
}

/// Makes one token of each division in `run` itself and its two operands.
void gather(Tokens& run, int depth) {
  Tokens done;
  for (std::ptrdiff_t at = 0; at < std::ssize(run);) {
    const Token& next = run.peek(at + 1);
    const bool assigns = run[at].is("/= %=");
    const bool is_safe = next.kind == Token::Kind::Number && !run.peek(at + 2).is("[") &&
                         next.text.find_first_of("123456789") != std::string::npos;
    const std::ptrdiff_t end = assigns                         ? end_of_assigned_value(run, at + 1)
                               : run[at].is("/ %") && !is_safe ? end_of_operand(run, at + 1)
                                                               : at;
    const std::ptrdiff_t start = end > at + 1 ? start_of_product(done) : std::ssize(done);
    if (start == std::ssize(done) || (is_safe && end == at + 2)) {  // A compiler will name what is missing.
      done.push_back(run[at++]);
      continue;
    }
    const int line = done[start].line;
    Tokens right(run.begin() + at + 1, run.begin() + end);
    if (assigns && depth == kDeepest) throw Mistake{line, "divisions are nested over 100 deep"};
    if (assigns) gather(right, depth + 1);
    Tokens parts(done.begin() + start, done.end());
    parts.insert(parts.end(), {run[at], enclose("(", std::move(right), ")", line)});
    done.resize(start);
    done.emplace_back(enclose(kDivision, std::move(parts), "", line)).spelling.clear();
    at = end;
  }
  run = std::move(done);
}

void gather_all(Tokens& run) {
  for (Token& token : run) gather_all(token.inside);
  gather(run, 0);
}

bool has_effects(Tokens& place) {
  bool found = false;
  visit(place, [&](Tokens& run, int at) {
    const Token& token = run[at];
    found |= token.is("++ --") || (token.text.ends_with("=") && !token.is("== != <= >=")) ||
             (token.is_identifier() && run.peek(at + 1).is("("));
  });
  return found;
}

/// The outermost division of an expression keeps its plain form too, for where a constant is needed.
void rewrite(Tokens& run, bool is_outermost) {
  for (Token& token : run) {
    if (!token.is(kDivision)) {
      rewrite(token.inside, is_outermost);
      continue;
    }
    Token& operation = token.inside.end()[-2];
    const bool assigns = operation.is("/= %=");
    const std::string plain = is_outermost && !assigns ? join(token.inside, kNoLines) : "";
    rewrite(token.inside, is_outermost && plain.empty());
    const std::string how = operation.is("/ /=") ? "inner_division" : "inner_remainder";
    Tokens left(token.inside.begin(), token.inside.end() - 2);
    token.spelling = how + "((";
    operation.spelling = std::string("),");
    token.ending += ')';
    if (!plain.empty()) {
      token.spelling = std::string("FOLDED((").append(plain).append("), ").append(token.spelling);
      token.ending += ')';
    } else if (assigns && !has_effects(left)) {
      token.spelling = join(left, kNoLines) + " = " + token.spelling;
    } else if (assigns) {
      // OpenCL has no pointer to a part of a float4.
      const bool has_part = left.peek(std::ssize(left) - 2).is(".") && !left[0].is("*");
      token.spelling = "UPDATED(" + how + ", (";
      if (has_part) token.inside.end()[-4].spelling = "), .";
      operation.spelling = std::string(has_part ? "," : "), ,");
    }
  }
}

}  // namespace

void guard_divisions(Tokens& body) {
  gather_all(body);
  rewrite(body, true);
}

}  // namespace gpufilters::text
