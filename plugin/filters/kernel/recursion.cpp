#include <algorithm>
#include <map>

#include "filters/kernel/passes.hpp"

namespace gpufilters::text {
namespace {

/// Follows each call to every function that it may mean, and bars those that lead back to their caller.
class CallWalk {
 public:
  explicit CallWalk(std::vector<Function>& functions) {
    for (Function& function : functions) {
      if (function.body != nullptr) definitions_[function.name().text].push_back(&function);
      if (function.body == nullptr) prototypes_.try_emplace(function.name().text, &function);
    }
  }

  void walk(Function& caller) {
    if (!walked_.insert(&caller).second) return;
    if (std::ssize(callers_) == kDeepest) throw Mistake{caller.name().line, "calls are nested over 100 deep"};
    callers_.insert(&caller);
    const std::string number = std::to_string(walked_.size());
    Names probed;
    visit(caller.body->inside, [&](Tokens& run, int at) {
      Token& name = run[at];
      if (!run.peek(at + 1).is("(") || !name.spelling.starts_with("own_")) return;
      const std::vector<Function*> meant = visible(name, caller);
      for (auto callee = meant.rbegin(); callee != meant.rend(); ++callee) walk(**callee);
      const auto barred =
          std::ranges::count_if(meant, [&](Function* callee) { return callers_.contains(callee); });
      if (barred == std::ssize(meant))
        throw Mistake{name.line, name.text + (barred > 0 ? kCallsItself : " has no definition before this")};
      if (barred == 0) return;
      // Only a compiler knows which overload is meant, so it is asked about stand-ins.
      const std::string probe = "own" + number + "_" + name.text;
      if (probed.insert(probe).second) declare(probe, meant, caller);
      name.spelling = "NOT_RECURSIVE(" + probe + ", " + name.spelling + ",";
      run[at + 1].ending += ")";
    });
    callers_.erase(&caller);
  }

 private:
  std::vector<Function*> visible(const Token& name, Function& caller) {
    const auto prototype = prototypes_.find(name.text);
    std::vector<Function*> found = definitions_[name.text];
    if (prototype == prototypes_.end() || prototype->second > &caller)
      std::erase_if(found, [&](Function* callee) { return callee > &caller; });
    return found;
  }

  void declare(const std::string& probe, const std::vector<Function*>& meant, Function& caller) {
    for (Function* callee : meant) {
      std::string& before = caller.before;
      if (callee > &caller)
        before += "OVERLOADED" + join({callee->head.begin(), callee->head.end()}, kNoLines) + ";";
      before += std::string("OVERLOADED ") + (callers_.contains(callee) ? "Barred " : "Allowed ") + probe +
                join({callee->parameters()}, kNoLines) + ";";
    }
  }

  std::map<std::string, std::vector<Function*>> definitions_;
  std::map<std::string, Function*> prototypes_;  ///< The first of each name.
  std::set<Function*> walked_;
  std::set<Function*> callers_;
};

}  // namespace

void refuse_recursion(std::vector<Function>& functions) {
  CallWalk calls(functions);
  for (auto function = functions.rbegin(); function != functions.rend(); ++function) {
    if (function->body != nullptr) calls.walk(*function);
  }
}

}  // namespace gpufilters::text
