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

std::size_t number_length(std::string_view rest) {
  const std::string_view exponents = rest.starts_with("0x") || rest.starts_with("0X") ? "pP" : "eE";
  std::size_t length = 1;
  while (length < rest.size() &&
         (is_in_name(rest[length]) || rest[length] == '.' ||
          ((rest[length] == '+' || rest[length] == '-') && exponents.find(rest[length - 1]) != kNowhere)))
    ++length;
  return length;
}

Token first_token(std::string_view rest, int line) {
  using enum Token::Kind;
  if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1])))
    return {Number, rest.substr(0, number_length(rest))};
  if (is_in_name(rest[0]))
    return {Name, rest.substr(0, std::ranges::find_if_not(rest, is_in_name) - rest.begin())};
  if (rest[0] == '\'') {
    const std::size_t end = rest.find_first_of("'\n", rest.starts_with("'\\") ? 3 : 1);
    if (end == kNowhere || rest[end] != '\'') throw Mistake{line, "this ' is never closed"};
    return {Character, rest.substr(0, end + 1)};
  }
  for (const std::string_view pair : {"++", "--", "->", "&&", "/=", "%=", "==", "!=", "<=", ">=", "::"}) {
    if (rest.starts_with(pair)) return {Mark, rest.substr(0, 2)};
  }
  if (rest[0] == '"') throw Mistake{line, "there are no strings here"};
  if (std::string_view("()[]{}<>+-*/%&|^~!?:;,.=#").find(rest[0]) == kNowhere)
    throw Mistake{line, "this line has a character that C has only in comments"};
  return {Mark, rest.substr(0, 1)};
}

void check_brackets(const Run& code) {
  std::vector<const Token*> open;
  const auto partner = [](const Token& token) {
    return token.text == "(" ? ")" : token.text == "[" ? "]" : "}";
  };
  const auto unclosed = [&] {
    return Mistake{open.back()->line, "this " + std::string(open.back()->text) + " is never closed"};
  };
  for (const Token& token : code.tokens) {
    if (token.opens()) open.push_back(&token);
    constexpr std::size_t kDeepest = 100;  // Compilers recurse, and one would run out of stack.
    if (open.size() > kDeepest) throw Mistake{token.line, "brackets are nested over 100 deep"};
    if (!token.closes()) continue;
    if (open.empty() || (token.text != partner(*open.back()) && open.back()->text == "{"))
      throw Mistake{token.line, "this " + std::string(token.text) + " closes nothing"};
    if (token.text != partner(*open.back())) throw unclosed();
    open.pop_back();
  }
  if (!open.empty()) throw unclosed();
}

}  // namespace

bool Token::is_one_of(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

bool Token::is_type() const {
  return is_one_of({"bool", "char", "double", "float", "float4", "int", "long", "short", "signed", "uchar",
                    "uint", "ulong", "unsigned", "ushort", "void"});
}

bool Token::is_keyword() const {
  return is_type() ||
         is_one_of({"break",  "case",   "const", "continue", "default", "defined", "do",     "else",
                    "enum",   "false",  "for",   "if",       "inline",  "return",  "sizeof", "static",
                    "struct", "switch", "true",  "typedef",  "union",   "while"});
}

const Token& Run::operator[](int at) const {
  static const Token* const nothing = new Token;
  return at >= 0 && at < size() ? tokens[at] : *nothing;
}

int Run::closing(int at) const {
  for (int depth = 0; at < size() - 1; ++at) {
    depth += tokens[at].opens() ? 1 : tokens[at].closes() ? -1 : 0;
    if (depth == 0) break;
  }
  return at;
}

Tokens split(std::string_view text) {
  Tokens all;
  Run* run = &all.code;
  int line = 1;
  bool starts_line = true;
  bool follows_space = false;
  while (!text.empty()) {
    if (const std::size_t blank = blank_length(text, line)) {
      if (text[0] == '\n') {
        run = &all.code;
        starts_line = true;
      }
      line += static_cast<int>(std::ranges::count(text.substr(0, blank), '\n'));
      follows_space = true;
      text.remove_prefix(blank);
      continue;
    }
    if (std::exchange(starts_line, false) && text[0] == '#') run = &all.directives.emplace_back();
    // Before the rest of its line, which may have a string.
    if (run != &all.code && run->size() == 2 &&
        !(*run)[1].is_one_of({"define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma"}))
      throw Mistake{line, "there is no #" + std::string((*run)[1].text) + " here"};
    Token& token = run->tokens.emplace_back(first_token(text, line));
    token.line = line;
    token.follows_space = std::exchange(follows_space, false);
    token.spelling = token.text;
    text.remove_prefix(token.text.size());
  }
  check_brackets(all.code);
  return all;
}

std::string join(const Tokens& tokens) {
  std::vector<std::string> lines;
  const auto add = [&](const Run& run) {
    for (const Token& token : run.tokens) {
      if (std::ssize(lines) < token.line) lines.resize(token.line);
      lines[token.line - 1] += (token.follows_space ? " " : "") + token.spelling;
    }
  };
  add(tokens.code);
  for (const Run& directive : tokens.directives) {
    add(directive);
    for (int line = directive[0].line; line < directive.tokens.back().line; ++line) lines[line - 1] += " \\";
  }
  std::string joined;
  for (const std::string& line : lines) joined += line + '\n';
  return joined;
}

}  // namespace gpufilters::text
