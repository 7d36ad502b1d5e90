// Compilers judge a loop by its size before neighbours have shared their loads, and would keep it. Heavier
// loops are left to them, since unrolling one can take a minute.
#include <algorithm>
#include <cstdio>

#include "filters/kernel/passes.hpp"

namespace gpufilters::text {
namespace {

constexpr int kMostReads = 5 * 5;
constexpr int kTooMany = kMostReads + 1;

/// Unless the head reads like `(int i = -1; i <= 1; ++i)`, they are too many.
int rounds_of(Token head) {
  const std::string counter = head.inside.peek(1).text;
  std::string words;
  visit(head.inside, [&](Tokens& run, int at) {
    words += run[at].text == counter ? "@" : run[at].is("(") ? "" : run[at].text;
  });
  const bool includes_end = words.find("<=") != std::string::npos;
  int first = 0, end = 0, length = 0;
  std::sscanf(words.c_str(), includes_end ? "int@=%3d;@<=%3d;%n" : "int@=%3d;@<%3d;%n", &first, &end,
              &length);
  const bool counts_up = length > 0 && Token{.text = words.substr(length)}.is("++@ @++");
  return counts_up ? std::clamp(end - first + (includes_end ? 1 : 0), 1, kTooMany) : kTooMany;
}

/// Whether it reads a few pixels and does little else. Each loop inside counts as if it held all the reads.
bool is_small_neighbourhood(const Tokens& around, int at, const Names& functions) {
  if (rounds_of(around.peek(at + 1)) == kTooMany) return false;
  Tokens loop;
  while (at < std::ssize(around) && !loop.peek(std::ssize(loop) - 1).is("; {")) loop.push_back(around[at++]);
  int rounds = 1;
  int reads = 0;
  visit(loop, [&](Tokens& run, int inner) {
    const Token& token = run[inner];
    if (token.is("for while")) rounds = std::min(rounds * rounds_of(run.peek(inner + 1)), kTooMany);
    if (!token.is_identifier() || !run.peek(inner + 1).is("(")) return;
    const bool is_read = token.is("pixel previous feedback");
    reads += is_read ? 1 : 0;
    if (functions.contains(token.text) ||
        !(is_read || token.is("abs cast clamp dot fabs fmax fmin luma max min mix rgba step")))
      rounds = kTooMany;
  });
  return reads > 0 && rounds * reads <= kMostReads;
}

}  // namespace

void unroll_neighbourhoods(Tokens& body, const Names& functions) {
  visit(body, [&](Tokens& run, int at) {
    if (run[at].is("for") && is_small_neighbourhood(run, at, functions))
      run[at].spelling.insert(0, "UNROLL ");
  });
}

}  // namespace gpufilters::text
