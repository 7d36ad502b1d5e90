#include <algorithm>
#include <utility>

#include "filters/kernel/passes.hpp"

namespace gpufilters::text {
namespace {

/// Every literal with a point or an exponent is a float, and none is longer than a long.
std::string respelt_number(std::string number) {
  const bool is_hexadecimal = number.starts_with("0x") || number.starts_with("0X");
  if (number.find_first_of(is_hexadecimal ? "pP" : ".eE") != number.npos)
    return number.substr(0, number.find_last_not_of("fFlL") + 1) + "f";
  if (const std::size_t at = std::min(number.find("ll"), number.find("LL")); at != number.npos)
    number.erase(at, 1);
  return number;
}

void refuse_what_is_lacking(const Tokens& run, int at) {
  const Token& token = run[at];
  const auto refuse_if = [&](bool is_wrong, const std::string& what) {
    if (is_wrong) throw Mistake{token.line, what};
  };
  refuse_if(token.is("\" #"), "there are no strings here");
  refuse_if(token.is("'"), "this ' is never closed");
  refuse_if(token.kind == Token::Kind::Stray, "this line has a character that C has only in comments");
  refuse_if(token.is("::") || ((token.is_type() || token.is("Frame")) && run.peek(at + 1).is("&")),
            "this is C, which has no references or scopes");
  const Token bare{.text = token.text.substr(token.text.starts_with("__") ? 2 : 0)};
  refuse_if(bare.is("constant generic global half kernel local private read_only read_write write_only"),
            token.text + " is a word of OpenCL's; leave it out, or choose another name");
}

Names types_in(Tokens& code) {
  Names types = {"Frame"};
  visit(code, [&](Tokens& run, int at) {
    if (run[at].is("struct union enum") && run.peek(at + 2).is("{")) types.insert(run[at + 1].text);
    for (int next = at + 1; run[at].is("typedef") && next < std::ssize(run) && !run[next].is(";"); ++next) {
      if (run.peek(next + 1).is("; , [")) types.insert(run[next].text);
    }
  });
  return types;
}

std::string respelt_name(const Token& name, bool is_call, const Names& functions) {
  if (name.is("extern inline register restrict static volatile")) return "";
  if (name.is("double ulong")) return name.is("double") ? "float" : "unsigned long";
  if (is_call && functions.contains(name.text)) return "own_" + name.text;
  if (is_call && name.is_identifier() && !name.names_type) return "known_" + name.text;
  return name.is("float4") || (name.is_identifier() && !name.is("x y z w")) ? "user_" + name.text : name.text;
}

/// C++ has `float(a)` and `float4(a, b, c, d)`. OpenCL has `(float4)(a, b, c, d)`, which C++ would read as
/// `d`.
void respell_conversion(Token& type, const Token& operand) {
  if (!operand.is("(") || operand.inside.peek(0).is("*")) return;
  const bool is_cast = type.is("(") && type.inside.size() == 1;
  if ((is_cast ? type.inside[0] : type).is("float4") &&
      std::ranges::count(operand.inside, ",", &Token::text) > 0) {
    type = {.kind = Token::Kind::Name, .text = "rgba", .line = type.line, .spelling = "known_rgba"};
  } else if (type.is_type()) {
    type = {
        .kind = Token::Kind::Name, .text = "cast", .line = type.line, .spelling = "(" + type.spelling + ")"};
  }
}

/// In C an enum's variable is an int. C++ lets any type go by its tag alone.
void respell_tagged_type(Tokens& run, int at) {
  const int list = run.peek(at + 1).is("{") ? at + 1 : at + 2;
  const std::string tag =
      list == at + 2 && list <= std::ssize(run) ? std::exchange(run[at + 1].spelling, "") : "";
  const bool is_defined = run.peek(list).is("{");
  const bool stands_alone = is_defined && run.peek(list + 1).is(";");
  if (!run[at].is("enum")) {
    run[at].spelling += " " + tag;
    if (stands_alone && !tag.empty()) run[list].ending += "; typedef " + run[at].spelling + " " + tag;
  } else if (!is_defined) {
    run[at].spelling = "int";
  } else {
    if (!tag.empty()) run[list].ending += "; typedef int " + tag;
    if (stands_alone) return;
    run[list].ending += "; ";
    for (int before = at - 1; run.peek(before).is("typedef const static"); --before)
      run[list].ending += std::exchange(run[before].spelling, "") + " ";
    run[list].ending += "int";
  }
}

}  // namespace

void respell(Tokens& code, const Names& functions) {
  const Names types = types_in(code);
  visit(code, [&](Tokens& run, int at) {
    refuse_what_is_lacking(run, at);
    Token& token = run[at];
    token.names_type = token.is_identifier() && types.contains(token.text);
    if (token.kind == Token::Kind::Number) token.spelling = respelt_number(token.text);
    if (token.kind == Token::Kind::Name)
      token.spelling = respelt_name(token, run.peek(at + 1).is("("), functions);
    if (token.is("long") && run.peek(at + 1).is("long")) token.spelling.clear();
    if (token.is("static") && &run != &code && !run.peek(at + 1).is("const") && !run.peek(at - 1).is("const"))
      throw Mistake{token.line, "a variable cannot last from one pixel to the next; leave out static"};
    respell_conversion(token, run.peek(at + 1));
  });
  visit(code, [](Tokens& run, int at) {
    if (run[at].is("struct union enum")) respell_tagged_type(run, at);
  });
}

}  // namespace gpufilters::text
