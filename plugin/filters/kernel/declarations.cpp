// What a user's text declares outside its functions.
#include <algorithm>
#include <array>
#include <map>

#include "filters/kernel/passes.hpp"

namespace gpufilters::text {
namespace {

/// The names that a declaration gives values to, each with its dimensions.
std::map<std::string, int> dimensions_in(std::span<Token> constant) {
  std::map<std::string, int> all;
  std::string name;
  bool is_in_value = false;
  for (const Token& token : constant) {
    if (token.is("=")) all.try_emplace(name);
    if (token.is("= ,")) is_in_value = token.is("=");
    if (!is_in_value && token.is_identifier()) name = token.text;
    if (!is_in_value && token.is("[")) ++all[name];
  }
  return all;
}

/// Whether the name at `at` gives a pointer to what has that many dimensions.
bool gives_pointer(const Tokens& run, int at, int dimensions) {
  for (int next = at + 1; run.peek(next).is("["); ++next) --dimensions;
  const bool is_operand = run.peek(at - 2).kind != Token::Kind::Mark || run.peek(at - 2).is("( [");
  return run.peek(at - 1).is("&") ? dimensions > 0 || !is_operand : dimensions > 0;
}

bool takes_pixels(const Function& function) {
  return std::ranges::count(function.parameters().inside, "float4", &Token::text) > 0;
}

}  // namespace

Declarations::Declarations(Tokens& code) {
  for (int first = 0, at = 0; first < std::ssize(code); first = ++at) {
    const auto is_head = [&] {
      return code.peek(at).is_identifier() && code.peek(at + 1).is("(") &&
             !code.peek(at + 1).inside.peek(0).is("*");
    };
    while (at < std::ssize(code) && !code[at].is("; =") && (!is_head() || code[first].is("typedef"))) ++at;
    if (is_head()) {
      function_names.insert(code[at].text);
      at += 2;
      functions.push_back(
          {std::span(code).subspan(first, at - first), code.peek(at).is("{") ? &code[at] : nullptr});
    } else if (code.peek(at).is("=")) {
      while (at + 1 < std::ssize(code) && !code[at].is(";")) ++at;
      constants.push_back(std::span(code).subspan(first, at + 1 - first));
    } else if (code.peek(at).is(";") && at > first && !code[first].is("typedef") && !code[at - 1].is("{") &&
               !(code[first].is("struct union") && at == first + 2)) {
      throw Mistake{code[first].line, "a variable outside a function is a constant, and needs a value"};
    }
  }
}

void add_hidden_overloads(Tokens& code) {
  struct Kind {
    std::string_view names;
    std::string_view type;
    int arguments;
  };
  static constexpr auto kKinds =
      std::to_array<Kind>({{"abs cos exp fabs floor fract log round sin sqrt", "float", 1},
                           {"atan2 fmax fmin max min pow step", "float", 2},
                           {"clamp mix smoothstep", "float", 3},
                           {"clamp mix", "float4", 3}});
  const Declarations declared(code);
  Tokens added;
  for (const std::string& name : declared.function_names) {
    for (const Kind& kind : kKinds) {
      const auto hides = [&](const Function& own) {
        return own.name().text == name && takes_pixels(own) == (kind.type == "float4") &&
               std::ranges::count(own.parameters().inside, ",", &Token::text) + 1 == kind.arguments;
      };
      if (!Token{.text = name}.is(kind.names) || std::ranges::any_of(declared.functions, hides)) continue;
      std::string head = std::string(kind.type) + " " + name + "(";
      std::string call = "return known_" + name + "(";
      for (int i = 0; i < kind.arguments; ++i) {
        head.append(i > 0 ? ", " : "").append(kind.type) += {' ', "xyz"[i]};
        call.append(i > 0 ? ", " : "") += "xyz"[i];
      }
      std::ranges::move(nest(split(head + ") {}")), std::back_inserter(added));
      added.back().spelling += call + ");";
    }
  }
  code.insert(code.begin(), added.begin(), added.end());
}

void qualify(const Declarations& declared) {
  std::map<std::string, std::pair<std::span<Token>, int>> constants;
  for (const std::span<Token> constant : declared.constants) {
    for (auto token = constant.begin(); !token->is("="); ++token) {
      if (token->is("const")) token->spelling.clear();
    }
    for (const auto& [name, dimensions] : dimensions_in(constant)) constants[name] = {constant, dimensions};
  }
  // OpenCL keeps constants where no ordinary pointer reaches, so a function that points to one gets its own.
  for (const Function& function : declared.functions) {
    function.head[0].spelling.insert(0, function.before + "OVERLOADED ");
    if (function.body == nullptr) continue;
    std::set<const Token*> copied;
    visit(function.body->inside, [&](Tokens& run, int at) {
      const auto found = constants.find(run[at].text);
      if (found == constants.end()) return;
      const auto [constant, dimensions] = found->second;
      if (constant.data() > function.body || !gives_pointer(run, at, dimensions) ||
          std::ranges::count(function.parameters().inside, found->first, &Token::text) > 0 ||
          !copied.insert(constant.data()).second)
        return;
      function.body->spelling += " const" + join({constant.begin(), constant.end()}, kNoLines) + " {";
      function.body->ending += "}";
    });
  }
  for (const std::span<Token> constant : declared.constants)
    constant[0].spelling.insert(0, "USERS_CONSTANT ");
}

}  // namespace gpufilters::text
