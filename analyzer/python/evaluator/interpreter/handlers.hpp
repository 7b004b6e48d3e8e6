#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// The body is taken to succeed unless it is seen to raise.
Flow run_try(State& state, const syntax::Try& statement);
Flow run_with(State& state, const syntax::With& statement);

}  // namespace dllscope::python
