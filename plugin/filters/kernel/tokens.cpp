#include "filters/kernel/tokens.hpp"

#include <algorithm>
#include <utility>

namespace gpufilters::text {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_name(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

/// Of the space or comment that `rest` starts with. Text from a web page has no-break spaces.
std::size_t blank_length(std::string_view rest, int line) {
  for (const std::string_view blank : {" ", "\t", "\n", "\f", "\v", "\\\n", "\u00a0", "\ufeff"}) {
    if (rest.starts_with(blank)) return blank.size();
  }
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (!rest.starts_with("/*")) return 0;
  const std::size_t end = rest.find("*/", 2);
  if (end == kNowhere) throw Mistake{line, "this comment is never closed"};
  return end + 2;
}

std::pair<Token::Kind, std::size_t> first_token(std::string_view rest) {
  using enum Token::Kind;
  std::size_t length = 1;
  if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
    const std::string_view exponents = rest.starts_with("0x") || rest.starts_with("0X") ? "pP" : "eE";
    while (length < rest.size() &&
           (is_in_name(rest[length]) || rest[length] == '.' ||
            ((rest[length] == '+' || rest[length] == '-') && exponents.find(rest[length - 1]) != kNowhere)))
      ++length;
    return {Number, length};
  }
  if (is_in_name(rest[0])) return {Name, std::ranges::find_if_not(rest, is_in_name) - rest.begin()};
  if (rest[0] == '\'') {
    const std::size_t end = rest.find_first_of("'\n", rest.starts_with("'\\") ? 3 : 1);
    if (end != kNowhere && rest[end] == '\'') return {Character, end + 1};
  }
  if (std::string_view("()[]{}<>+-*/%&|^~!?:;,.=#").find(rest[0]) == kNowhere) return {Stray, 1};
  for (length = 3; length > 1; --length) {
    const Token longer{.text = std::string(rest.substr(0, length))};
    if (longer.is("... <<= >>= ++ -- -> && || << >> += -= *= /= %= &= |= ^= == != <= >= ## ::")) break;
  }
  return {Mark, std::min(length, rest.size())};
}

void append(const Tokens& tokens, std::string& text, int& line) {
  for (const Token& token : tokens) {
    for (; line < token.line; ++line) text += '\n';
    text += ' ' + token.spelling;
    append(token.inside, text, line);
    text += token.ending;
  }
}

}  // namespace

const Token& Tokens::peek(std::ptrdiff_t at) const {
  static const Token* const nothing = new Token;
  return at >= 0 && at < std::ssize(*this) ? (*this)[at] : *nothing;
}

bool Token::is(std::string_view words) const {
  for (std::size_t at = 0, end = 0; at < words.size(); at = end + 1) {
    end = std::min(words.find(' ', at), words.size());
    if (words.substr(at, end - at) == text) return true;
  }
  return false;
}

bool Token::is_type() const {
  return is("bool char double float float4 int long short signed uchar uint ulong unsigned ushort void");
}

bool Token::is_identifier() const {
  return kind == Kind::Name && !is_type() &&
         !is("break case const continue default do else enum extern false for if inline register restrict "
             "return sizeof static struct switch true typedef union volatile while");
}

Tokens split(std::string_view text) {
  Tokens all;
  bool starts_line = true;
  bool follows_space = false;
  for (int line = 1; !text.empty();) {
    std::size_t length = blank_length(text, line);
    starts_line |= text[0] == '\n';
    follows_space |= length > 0;
    if (length == 0) {
      const auto [kind, size] = first_token(text);
      all.push_back({kind, std::string(text.substr(0, length = size)), line,
                     std::exchange(starts_line, false), std::exchange(follows_space, false)});
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  return all;
}

Token enclose(std::string opening, Tokens inside, std::string ending, int line) {
  int depth = 1;
  for (const Token& token : inside) depth = std::max(depth, token.depth + 1);
  if (depth > kDeepest) throw Mistake{line, "brackets and divisions are nested over 100 deep"};
  return {.text = std::move(opening),
          .line = line,
          .depth = depth,
          .inside = std::move(inside),
          .ending = std::move(ending)};
}

Tokens nest(Tokens flat) {
  Tokens open(1);
  const auto unclosed = [&] {
    return Mistake{open.back().line, "this " + open.back().text + " is never closed"};
  };
  for (Token& token : flat) {
    if (!token.is(") ] }")) {
      (token.is("( [ {") ? open : open.back().inside).push_back(std::move(token));
      continue;
    }
    if (!open.back().is(token.is(")") ? "(" : token.is("]") ? "[" : "{")) {
      if (open.back().is("( [")) throw unclosed();
      throw Mistake{token.line, "this " + token.text + " closes nothing"};
    }
    // The closing bracket stays on its line, where a compiler finds a missing return.
    Token pair = enclose(open.back().text, std::move(open.back().inside), token.text, open.back().line);
    if (token.is("}")) pair.inside.push_back({.line = token.line});
    open.pop_back();
    open.back().inside.push_back(std::move(pair));
  }
  if (open.size() > 1) throw unclosed();
  return std::move(open.back().inside);
}

void visit(Tokens& run, const std::function<void(Tokens& run, int at)>& look) {
  for (int at = 0; at < std::ssize(run); ++at) {
    look(run, at);
    visit(run[at].inside, look);
  }
}

std::string join(const Tokens& tokens, int first_line) {
  std::string text;
  append(tokens, text, first_line);
  return text;
}

}  // namespace gpufilters::text
