#pragma once

#include "harness/runner.hpp"

namespace bench {

/// Prints, in Markdown: the filters beside their peers, all other cases, the notes, and the targets.
void print_tables(const Suite& suite, const Results& results);

}  // namespace bench
