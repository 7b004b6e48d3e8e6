#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"
#include "analyzer/python/sources/bytecode.hpp"

namespace dllscope::python {

/// Runs the imports of a module that is there only as bytecode, in its namespace. All its names stay unknown.
void run_bytecode(State& state, const Bytecode& bytecode, Dict& names, FileId file);

}  // namespace dllscope::python
