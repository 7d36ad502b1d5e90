#include "filters/kernel/declarations.hpp"

#include <algorithm>

namespace gpufilters::text {
namespace {

/// Adds the declaration that starts at `first`, and gives its last token.
int read_declaration(const Run& code, int first, Declarations& found) {
  if (code[first].is_identifier() && code[first + 1].text == "(") return code.closing(first + 1);  // A macro.
  const bool is_tagged = code[first].is_one_of({"struct", "union", "enum"});
  if (is_tagged && code[first + 2].text == "{") found.tagged_types.push_back(first);

  Declarations::Constant constant{first, first, {}};
  bool has_value = false;
  bool is_in_value = false;
  int& at = constant.last;
  for (; at < code.size() - 1 && code[at].text != ";"; at += 1) {
    if (!has_value && code[at].is_identifier() && code[at + 1].text == "(") {
      const int next = code.closing(at + 1) + 1;
      const bool has_body = code[next].text == "{";
      found.functions.push_back({first, at, has_body ? next : 0, has_body ? code.closing(next) : next});
      return found.functions.back().last;
    }
    if (!is_in_value && code[at].is_identifier() && code[at + 1].is_one_of({"[", "="})) {
      int& dimensions = constant.dimensions[code[at].text];
      for (int next = at + 1; code[next].text == "["; next = code.closing(next) + 1) ++dimensions;
    }
    if (code[at].is_one_of({"=", ","})) is_in_value = code[at].text == "=";
    has_value |= is_in_value;
    if (code[at].opens()) at = code.closing(at);
  }
  if (has_value) {
    found.constants.push_back(constant);
  } else if (at > first && code[at].text == ";" && code[first].text != "typedef" &&
             !(is_tagged && (at == first + 2 || code[at - 1].text == "}"))) {
    throw Mistake{code[first].line, "a variable outside a function is a constant, and needs a value"};
  }
  return at;
}

/// Neither API allows that, and PoCL would never finish inlining it.
void refuse_recursion(const Run& code, const std::vector<Declarations::Function>& functions) {
  struct Caller {
    int line = 0;
    int definitions = 0;
    Names calls;
    std::vector<std::string_view> callers;
  };
  std::map<std::string_view, Caller> waiting;
  for (const auto& function : functions) {
    if (function.body == 0) continue;
    Caller& caller = waiting[code[function.name].text];
    caller.line = code[function.name].line;
    ++caller.definitions;
    for (int at = function.body; at < function.last; ++at) {
      if (code[at + 1].text == "(") caller.calls.insert(code[at].text);
    }
  }
  // One overload may call another. Then whatever calls nothing that is left is taken away.
  std::erase_if(waiting, [](const auto& entry) { return entry.second.definitions > 1; });
  std::vector<std::string_view> done;
  for (auto& [name, caller] : waiting) {
    std::erase_if(caller.calls, [&](std::string_view called) { return !waiting.contains(called); });
    for (const std::string_view called : caller.calls) waiting[called].callers.push_back(name);
    if (caller.calls.empty()) done.push_back(name);
  }
  for (std::size_t i = 0; i < done.size(); ++i) {
    const auto finished = waiting.extract(done[i]);
    for (const std::string_view name : finished.mapped().callers) {
      waiting[name].calls.erase(finished.key());
      if (waiting[name].calls.empty()) done.push_back(name);
    }
  }
  if (waiting.empty()) return;
  auto in_circle = waiting.begin();
  for (std::size_t step = 0; step < waiting.size(); ++step)
    in_circle = waiting.find(*in_circle->second.calls.begin());
  throw Mistake{in_circle->second.line, std::string(in_circle->first) + " calls itself; use a loop"};
}

/// Whether the name at `at` gives a pointer to what has that many dimensions.
bool gives_pointer(const Run& code, int at, int dimensions) {
  for (int next = at + 1; code[next].text == "["; next = code.closing(next) + 1) --dimensions;
  const bool is_operand = code[at - 2].kind != Token::Kind::Mark || code[at - 2].closes();
  return dimensions > 0 || (code[at - 1].text == "&" && !is_operand);
}

}  // namespace

Declarations::Declarations(const Run& code) {
  for (int at = 0; at < code.size(); ++at) at = read_declaration(code, at, *this);
  refuse_recursion(code, functions);
}

void Declarations::qualify(Run& code) const {
  std::map<std::string_view, const Constant*> declaring;
  for (const Constant& constant : constants) {
    for (int at = constant.first; at < constant.last && code[at].text != "="; ++at) {
      if (code[at].text == "const") code.spelling(at).clear();
    }
    for (const auto& [name, dimensions] : constant.dimensions) declaring[name] = &constant;
  }
  // OpenCL keeps constants where no ordinary pointer reaches, so a function that points to one gets its own.
  for (const Function& function : functions) {
    code.spelling(function.first).insert(0, "OVERLOADED ");
    Names parameters;
    for (int at = function.name; at < function.body; ++at) parameters.insert(code[at].text);
    std::set<const Constant*> pointed_to;
    for (int at = function.body; function.body != 0 && at < function.last; ++at) {
      const auto found = declaring.find(code[at].text);
      if (found != declaring.end() && found->second->last < function.first &&
          !parameters.contains(found->first) &&
          gives_pointer(code, at, found->second->dimensions.at(found->first)))
        pointed_to.insert(found->second);
    }
    for (const Constant* constant : pointed_to) {
      std::string& copy = code.spelling(function.body) += " const ";
      for (int at = constant->first; at <= constant->last; ++at)
        copy += (code[at].follows_space ? " " : "") + code[at].spelling;
      copy += " {";
      code.spelling(function.last) += "}";
    }
  }
  for (const Constant& constant : constants) code.spelling(constant.first).insert(0, "USERS_CONSTANT ");
  // C++ lets a type go by its tag alone.
  for (const int at : tagged_types) {
    const int end = code.closing(at + 2);
    if (code[end + 1].text == ";")
      code.spelling(end + 1) +=
          " typedef " + code[at].spelling + " " + code[at + 1].spelling + " " + code[at + 1].spelling + ";";
  }
}

}  // namespace gpufilters::text
