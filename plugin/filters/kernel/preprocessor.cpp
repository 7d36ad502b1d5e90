#include "filters/kernel/preprocessor.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace gpufilters::text {
namespace {

struct Macro {
  bool is_function = false;
  bool is_variadic = false;
  bool is_open = false;  ///< What it has made is still being read.
  std::vector<std::string> parameters{};
  Tokens body{};
};

/// Tokens that are yet to be read, the next one last. One without text ends the macro that it spells.
using Pending = Tokens;

class Macros {
 public:
  [[nodiscard]] bool has(const Token& name) const { return macros_.contains(name.text); }
  void forget(const Token& name) { macros_.erase(name.text); }

  /// `line` starts at the macro's name.
  void define(const Tokens& line) {
    Macro macro{.is_function = line.peek(1).is("(") && !line.peek(1).follows_space};
    int at = 1;
    while (macro.is_function && !line.peek(at++).is(")") && !line.peek(at).is(")")) {
      macro.is_variadic = line.peek(at).is("...");
      macro.parameters.push_back(macro.is_variadic ? "__VA_ARGS__" : line.peek(at).text);
      if (!line.peek(++at).is(", )"))
        throw Mistake{line[0].line, "this macro's parameters are not a list of names"};
    }
    if (line.peek(at).is(")") && at == 2) ++at;
    macro.body.assign(line.begin() + at, line.end());
    macros_[line[0].text] = std::move(macro);
  }

  Tokens expand(Pending pending, int depth = 0) {
    Tokens done;
    std::ranges::reverse(pending);
    while (has_next(pending)) {
      Token token = take(pending);
      const auto found = token.is_expanded ? macros_.end() : macros_.find(token.text);
      if (found == macros_.end() ||
          (found->second.is_function && !(has_next(pending) && pending.back().is("(")))) {
        done.push_back(std::move(token));
        continue;
      }
      Macro& macro = found->second;
      Tokens made = substitute(macro, take_arguments(macro, token, pending), depth);
      spend(made.size() + 1, depth, token.line);
      for (Token& each : made) each.line = token.line;
      macro.is_open = true;
      pending.push_back({.spelling = token.text});
      std::move(made.rbegin(), made.rend(), std::back_inserter(pending));
    }
    return done;
  }

 private:
  void spend(std::size_t tokens, int depth, int line) {
    constexpr std::size_t kMostTokens = 1 << 20;
    if ((spent_ += tokens) > kMostTokens || depth > kDeepest)
      throw Mistake{line, "the macros grow too large"};
  }

  bool has_next(Pending& pending) {
    for (; !pending.empty() && pending.back().text.empty(); pending.pop_back())
      macros_[pending.back().spelling].is_open = false;
    return !pending.empty();
  }

  Token take(Pending& pending) {
    Token token = std::move(pending.back());
    pending.pop_back();
    token.is_expanded |= has(token) && macros_[token.text].is_open;
    return token;
  }

  std::vector<Tokens> take_arguments(const Macro& macro, const Token& name, Pending& pending) {
    std::vector<Tokens> arguments;
    const std::size_t wanted = macro.parameters.size();
    for (int depth = 0; macro.is_function;) {
      if (!has_next(pending)) throw Mistake{name.line, "this ( is never closed"};
      Token token = take(pending);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0) break;
      const bool is_last = macro.is_variadic && arguments.size() == wanted;
      if (depth == 1 && token.is(is_last ? "(" : "( ,")) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    if (macro.is_variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
    if (arguments.size() == wanted || (wanted == 0 && arguments.size() == 1 && arguments[0].empty()))
      return arguments;
    throw Mistake{name.line, name.text + " takes " + std::to_string(wanted) + " arguments, and has " +
                                 std::to_string(arguments.size())};
  }

  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, int depth) {
    Tokens made;
    bool has_left = false;  // Of a ##.
    for (int at = 0; at < std::ssize(macro.body); ++at) {
      const Token& token = macro.body[at];
      if (token.is("##")) continue;
      const auto parameter = std::ranges::find(macro.parameters, token.text);
      Tokens part = parameter == macro.parameters.end() ? Tokens{token}
                                                        : arguments[parameter - macro.parameters.begin()];
      spend(part.size(), depth, part.peek(0).line);
      const bool pastes = macro.body.peek(at - 1).is("##");
      if (parameter != macro.parameters.end() && !pastes && !macro.body.peek(at + 1).is("##"))
        part = expand(std::move(part), depth + 1);
      if (pastes && has_left && made.back().is(",")) {  // As GCC has it, for __VA_ARGS__.
        if (part.empty()) made.pop_back();
        has_left = false;
      } else if (pastes && has_left && !part.empty()) {
        const Tokens pasted = split(made.back().text + part[0].text);
        spend(pasted.peek(0).text.size(), depth, token.line);
        if (pasted.size() != 1)
          throw Mistake{token.line, "## makes no token of " + made.back().text + " and " + part[0].text};
        made.pop_back();
        part[0] = pasted[0];
      }
      has_left = !part.empty() || (pastes && has_left);
      std::ranges::move(part, std::back_inserter(made));
    }
    return made;
  }

  std::map<std::string, Macro> macros_;
  std::size_t spent_ = 0;
};

/// An #if that is open.
struct Choice {
  int line;
  bool is_settled;  ///< No later branch is taken.
  bool is_taken = false;
};

bool holds(const Token& directive, const Tokens& rest, Macros& macros) {
  if (directive.is("else")) return true;
  if (directive.is("ifdef ifndef")) return macros.has(rest.peek(0)) == directive.is("ifdef");
  Tokens condition;
  for (int at = 0; at < std::ssize(rest); ++at) {
    condition.push_back(rest[at]);
    if (!rest[at].is("defined")) continue;
    const int bracket = rest.peek(at + 1).is("(") ? 1 : 0;
    condition.back() = {Token::Kind::Number, macros.has(rest.peek(at + 1 + bracket)) ? "1" : "0"};
    at += 1 + 2 * bracket;
  }
  return is_true(macros.expand(std::move(condition)), directive.line);
}

}  // namespace

Tokens preprocess(Tokens written) {
  Macros macros;
  Tokens done;
  Tokens waiting;  // For the macros as they are now.
  std::vector<Choice> choices = {{0, true, true}};
  const auto expand_waiting = [&] {
    std::ranges::move(macros.expand(std::exchange(waiting, {})), std::back_inserter(done));
  };
  for (auto first = written.begin(), end = first; first != written.end(); first = end) {
    end = std::find_if(first + 1, written.end(), [](const Token& token) { return token.starts_line; });
    if (!first->is("#") && choices.back().is_taken) std::move(first, end, std::back_inserter(waiting));
    if (!first->is("#") || end == first + 1) continue;
    const Token& directive = first[1];
    const Tokens rest(first + 2, end);
    if (directive.is("if ifdef ifndef")) choices.push_back({directive.line, !choices.back().is_taken});
    if (directive.is("if ifdef ifndef elif else endif")) {
      if (choices.size() == 1) throw Mistake{directive.line, "this #" + directive.text + " has no #if"};
      Choice& choice = choices.back();
      choice.is_taken = !directive.is("endif") && !choice.is_settled && holds(directive, rest, macros);
      choice.is_settled |= choice.is_taken;
      if (directive.is("endif")) choices.pop_back();
    } else if (choices.back().is_taken && !directive.is("pragma warning")) {
      if (directive.is("error")) throw Mistake{directive.line, "the text stops at #error"};
      if (!directive.is("define undef"))
        throw Mistake{directive.line, "there is no #" + directive.text + " here"};
      if (rest.peek(0).kind != Token::Kind::Name) throw Mistake{directive.line, "a macro needs a name"};
      expand_waiting();
      directive.is("define") ? macros.define(rest) : macros.forget(rest[0]);
    }
  }
  if (choices.size() > 1) throw Mistake{choices.back().line, "this #if has no #endif"};
  expand_waiting();
  return done;
}

}  // namespace gpufilters::text
