#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

Flow run_if(State& state, const syntax::If& statement);
Flow run_while(State& state, const syntax::While& statement);
Flow run_for(State& state, const syntax::For& statement);
Flow run_match(State& state, const syntax::Match& statement);

}  // namespace dllscope::python
