// What a user's text declares outside its functions, and the qualifiers that each compiler wants for that.
#pragma once

#include <map>
#include <set>

#include "filters/kernel/tokens.hpp"

namespace gpufilters::text {

using Names = std::set<std::string_view>;

/// Positions in the code. A range includes its last token.
struct Declarations {
  struct Function {
    int first;
    int name;
    int body;  ///< Its opening brace, or 0 for a prototype.
    int last;
  };
  struct Constant {
    int first;
    int last;
    std::map<std::string_view, int> dimensions;  ///< Of each name that it declares.
  };

  /// Throws Mistake, also if a function calls itself.
  explicit Declarations(const Run& code);

  /// Once all tokens are respelt.
  void qualify(Run& code) const;

  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<int> tagged_types;  ///< Each `struct`, `union` or `enum` that has no typedef.
};

}  // namespace gpufilters::text
