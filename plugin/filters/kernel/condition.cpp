// The arithmetic of #if, in 64 bits that wrap round.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "filters/kernel/preprocessor.hpp"

namespace gpufilters::text {
namespace {

using Number = std::int64_t;

/// From the loosest to the tightest.
constexpr auto kOperators = std::to_array<std::string_view>(
    {"?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"});

Number apply(const Token& operation, Number a, Number b) {
  const auto bits = static_cast<std::uint64_t>(a);
  const Number divisor = b == 0 || b == -1 ? 1 : b;
  for (const auto& [text, value] : std::initializer_list<std::pair<std::string_view, std::uint64_t>>{
           {"||", a || b},
           {"&&", a && b},
           {"|", a | b},
           {"^", a ^ b},
           {"&", a & b},
           {"==", a == b},
           {"!=", a != b},
           {"<", a < b},
           {">", a > b},
           {"<=", a <= b},
           {">=", a >= b},
           {"<<", bits << (b & 63)},
           {">>", a >> (b & 63)},
           {"+", bits + b},
           {"-", bits - b},
           {"*", bits * b},
           {"/", b == -1 ? -bits : a / divisor}}) {
    if (operation.is(text)) return static_cast<Number>(value);
  }
  return a % divisor;
}

struct Reader {
  Number whole() {
    const Number value = expression(0);
    require(at == std::ssize(run));
    return value;
  }

  Number operand() {
    const Token& token = run.peek(at++);
    if (token.is("+ -")) return apply(token, 0, operand());
    if (token.is("! ~")) return token.is("!") ? Number{operand() == 0} : ~operand();
    if (token.is("(")) return Reader{token.inside, line}.whole();
    if (token.kind == Token::Kind::Name) return token.is("true") ? 1 : 0;
    if (token.kind == Token::Kind::Character && token.text.size() == 3) return token.text[1];
    char* end = nullptr;
    const std::uint64_t value = std::strtoull(token.text.c_str(), &end, 0);
    require(token.kind == Token::Kind::Number &&
            std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos);
    return static_cast<Number>(value);
  }

  Number expression(std::size_t level) {
    if (level == kOperators.size()) return operand();
    Number value = expression(level + 1);
    while (run.peek(at).is(kOperators[level])) {
      const Token& operation = run[at++];
      const Number second = expression(level == 0 ? 0 : level + 1);
      require(level > 0 || run.peek(at++).is(":"));
      const Number third = level == 0 ? expression(0) : 0;
      value = level > 0 ? apply(operation, value, second) : value != 0 ? second : third;
    }
    return value;
  }

  void require(bool is_sound) const {
    if (!is_sound) throw Mistake{line, "this condition is not one of whole numbers"};
  }

  const Tokens& run;
  int line;
  int at = 0;
};

}  // namespace

bool is_true(Tokens condition, int line) {
  if (std::ssize(condition) > 10L * kDeepest) throw Mistake{line, "this condition is too long"};
  return Reader{nest(std::move(condition)), line}.whole() != 0;
}

}  // namespace gpufilters::text
