#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Whether the pattern of a `case` fits. It binds the names that the pattern captures.
Truth match_pattern(State& state, const syntax::Expression& pattern, Value subject);

}  // namespace dllscope::python
