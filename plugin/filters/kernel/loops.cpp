#include "filters/kernel/loops.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace gpufilters::text {
namespace {

constexpr int kMostRounds = 5 * 5;
constexpr int kTooMany = kMostRounds + 1;

/// A small whole number with its sign, which `at` is moved past.
std::optional<int> read_number(const Run& code, int& at) {
  const bool is_negative = code[at].text == "-";
  const std::string_view digits = code[is_negative ? at + 1 : at].text;
  at += is_negative ? 2 : 1;
  signed char value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return is_negative ? -value : value;
}

/// Of the `for` at `at`. Unless it reads like `for (int i = -1; i <= 1; ++i)`, they are too many.
int rounds_of(const Run& code, int at) {
  const auto takes = [&](std::initializer_list<std::string_view> words) {
    const bool matches = std::ranges::all_of(words, [&, next = at](auto word) mutable {
      return code[next++].text == word;
    });
    if (matches) at += static_cast<int>(words.size());
    return matches;
  };
  const std::string_view counter = code[at + 3].text;
  if (!takes({"for", "(", "int", counter, "="})) return kTooMany;
  const std::optional<int> first = read_number(code, at);
  const bool includes_end = takes({";", counter, "<="});
  if (!first || !(includes_end || takes({";", counter, "<"}))) return kTooMany;
  const std::optional<int> end = read_number(code, at);
  const bool counts_up = takes({";", "++", counter, ")"}) || takes({";", counter, "++", ")"});
  return end && counts_up ? std::clamp(*end - *first + (includes_end ? 1 : 0), 1, kTooMany) : kTooMany;
}

/// The last token of the `for` at `at`, or of a later statement if its body has neither braces nor a `;`.
int end_of_loop(const Run& code, int at) {
  for (; at < code.size() && code[at].text != ";"; ++at) {
    if (code[at].text == "{") return code.closing(at);
    if (code[at].opens()) at = code.closing(at);
  }
  return at;
}

/// Counting each loop inside it as if it were inside the one before.
bool is_short(const Run& code, int loop) {
  int rounds = rounds_of(code, loop);
  if (rounds > kMostRounds) return false;
  for (int at = loop + 1, end = end_of_loop(code, loop); at < end && rounds <= kMostRounds; ++at) {
    if (code[at].is_one_of({"for", "while"})) rounds *= rounds_of(code, at);
  }
  return rounds <= kMostRounds;
}

}  // namespace

void unroll_short_loops(Run& code) {
  for (int at = 0; at < code.size(); ++at) {
    if (code[at].text == "for" && is_short(code, at)) code.spelling(at).insert(0, " UNROLL ");
  }
}

}  // namespace gpufilters::text
