#include "filters/kernel/loops.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace gpufilters::text {
namespace {

constexpr int kMostReads = 5 * 5;
constexpr int kTooMany = kMostReads + 1;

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
    int next = at;
    for (const std::string_view word : words) {
      if (code[next++].text != word) return false;
    }
    at = next;
    return true;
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

bool is_cheap_to_call(const Token& name) {
  return name.is_one_of({"abs", "clamp", "fabs", "fmax", "fmin", "luma", "max", "min", "mix", "rgba"});
}

/// Whether it reads a few pixels and does little else. Each loop inside counts as if it held all the reads.
bool is_small_neighbourhood(const Run& code, int loop, const Names& functions) {
  int rounds = rounds_of(code, loop);
  if (rounds > kMostReads) return false;
  int reads = 0;
  for (int at = loop + 1, end = end_of_loop(code, loop); at < end; ++at) {
    if (code[at].is_one_of({"for", "while"})) rounds *= rounds_of(code, at);
    if (code[at].is_identifier() && code[at + 1].text == "(") {
      const bool is_read = code[at].is_one_of({"pixel", "previous", "feedback"});
      if (functions.contains(code[at].text) || !(is_read || is_cheap_to_call(code[at]))) return false;
      if (is_read) ++reads;
    }
    if (rounds * std::max(reads, 1) > kMostReads) return false;
  }
  return reads > 0;
}

}  // namespace

void unroll_neighbourhoods(Run& code, const Names& functions) {
  for (int at = 0; at < code.size(); ++at) {
    if (code[at].text == "for" && is_small_neighbourhood(code, at, functions))
      code.spelling(at).insert(0, " UNROLL ");
  }
}

}  // namespace gpufilters::text
