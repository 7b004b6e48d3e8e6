#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

// All of these work in the current frame.
namespace dllscope::python {

Flow run_block(State& state, syntax::Block block);

/// Runs the body of a module, or the text of an `exec`.
void run_body(State& state, syntax::Block block, Unit* unit, Dict* globals, Dict* locals);

}  // namespace dllscope::python
