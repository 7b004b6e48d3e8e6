#pragma once

#include <string>

#include "analyzer/python/syntax/ast.hpp"

namespace dllscope::testing {

enum class Lines : bool { hidden, shown };

/// The tree on one line, function bodies included: `x = f(1)` gives "(assignment [x] (call f 1))". With lines shown,
/// statements and calls read "(call@7 ...)". A function body's errors stand at its end.
std::string print_tree(const python::syntax::Body& body, Lines lines = Lines::hidden);

}  // namespace dllscope::testing
