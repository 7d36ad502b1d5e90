#include "filters/kernel/expressions.hpp"

#include <algorithm>

namespace gpufilters::text {
namespace {

/// Every literal with a point or an exponent is a float.
std::string as_float(std::string_view number) {
  const bool is_hexadecimal = number.starts_with("0x") || number.starts_with("0X");
  if (number.find_first_of(is_hexadecimal ? "pP" : ".eE") == number.npos) return std::string(number);
  return std::string(number.substr(0, number.find_last_not_of("fFlL") + 1)) + "f";
}

bool is_reserved(Token name) {
  if (name.text.starts_with("__")) name.text.remove_prefix(2);
  return name.is_one_of({"constant", "generic", "global", "half", "kernel", "local", "private", "read_only",
                         "read_write", "write_only"});
}

std::string respelt_name(const Token& name, const Names& functions) {
  if (is_reserved(name))
    throw Mistake{name.line,
                  std::string(name.text) + " is a word of OpenCL's; leave it out, or choose another name"};
  if (name.is_one_of({"static", "inline"})) return "";
  if (name.text == "double") return "float";
  if ((name.is_keyword() && name.text != "float4") || name.is_one_of({"x", "y", "z", "w"}))
    return std::string(name.text);
  const bool is_field = name.is_one_of({"width", "height", "index", "time", "p"});
  return std::string(functions.contains(name.text) && !is_field ? kFunctionPrefix : kNamePrefix)
      .append(name.text);
}

bool holds_comma(const Run& run, int opening) {
  for (int at = opening + 1, end = run.closing(opening); at < end; ++at) {
    if (run[at].text == ",") return true;
    if (run[at].opens()) at = run.closing(at);
  }
  return false;
}

/// C++ has `float(a)` and `float4(a, b, c, d)`. OpenCL has `(float4)(a, b, c, d)`, which C++ would read as
/// `d`.
void respell_conversion(Run& run, int type) {
  const bool is_pixel = run[type].text == "float4";
  if (run[type + 1].text == "(" && run[type + 2].text != "*") {
    run.spelling(type) =
        is_pixel && holds_comma(run, type + 1) ? "user_rgba" : "(" + run[type].spelling + ")";
  } else if (is_pixel && run[type - 1].text == "(" && run[type + 1].text == ")" &&
             run[type + 2].text == "(" && holds_comma(run, type + 2)) {
    run.spelling(type - 1) = run.spelling(type + 1) = " ";
    run.spelling(type) = "user_rgba";
  }
}

void refuse_what_c_lacks(const Run& run, int at) {
  const Token& token = run[at];
  if (token.text == "::" || (token.is_type() && run[at + 1].text == "&") ||
      (token.text == "Frame" && run[at + 1].text == "&"))
    throw Mistake{token.line, "this is C, which has no references or scopes"};
}

/// The last token of the operand, with its casts and signs, that starts at `at`.
int end_of_operand(const Run& run, int at) {
  for (;; ++at) {
    if (run[at].is_one_of({"-", "+", "!", "~", "*", "&", "++", "--", "sizeof"})) continue;
    if (run[at].text != "(") break;
    const bool names_type = run[at + 1].is_type() && run[at + 2].text != "(" && run[at - 1].text != "sizeof";
    at = run.closing(at);
    if (!names_type && run[at + 1].kind == Token::Kind::Mark) break;
  }
  if (run[at].text == "{") at = run.closing(at);
  while (run[at + 1].is_one_of({"(", "[", ".", "->", "++", "--"}))
    at = run[at + 1].opens() ? run.closing(at + 1) : at + (run[at + 1].is_one_of({".", "->"}) ? 2 : 1);
  return at;
}

int end_of_assigned_value(const Run& run, int at) {
  for (int conditions = 0;; ++at) {
    conditions += run[at].text == "?" ? 1 : run[at].text == ":" ? -1 : 0;
    if (run[at].is_one_of({";", ",", ""}) || run[at].closes() || conditions < 0) return at - 1;
    if (run[at].opens()) at = run.closing(at);
  }
}

}  // namespace

void respell(Run& run, int first, const Names& functions) {
  for (int at = first; at < run.size(); ++at) {
    refuse_what_c_lacks(run, at);
    if (run[at].kind == Token::Kind::Number) run.spelling(at) = as_float(run[at].text);
    if (run[at].kind == Token::Kind::Name) run.spelling(at) = respelt_name(run[at], functions);
    if (run[at].text == "long" && run[at + 1].text == "long") run.spelling(at).clear();
    if (run[at].is_type()) respell_conversion(run, at);
  }
}

void guard_divisors(Run& run, int first, int last, const Names& constants) {
  for (int at = first; at < last; ++at) {
    const bool assigns = run[at].is_one_of({"/=", "%="});
    if (!assigns && !run[at].is_one_of({"/", "%"})) continue;
    const int end = assigns ? end_of_assigned_value(run, at + 1) : end_of_operand(run, at + 1);
    if (end <= at || end > last || run[end].text == ";") continue;  // The compiler will name the mistake.
    // A call would keep it from being an array's size.
    const auto varies = [&](const Token& token) {
      return token.is_identifier() && !constants.contains(token.text);
    };
    if (std::none_of(run.tokens.begin() + at + 1, run.tokens.begin() + end + 1, varies)) continue;
    run.spelling(at) += " divisor(";
    run.spelling(end) += ")";
  }
}

}  // namespace gpufilters::text
