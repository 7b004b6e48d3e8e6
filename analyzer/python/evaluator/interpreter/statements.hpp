#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

// All of these work in the current frame.
namespace dllscope::python {

Flow run_block(State& state, syntax::Block block);

/// Runs the body of a module, or the text of an `exec`.
void run_body(State& state, syntax::Block block, CodeUnit* unit, Dict* globals, Dict* locals);

Flow run_if(State& state, const syntax::If& statement);
Flow run_while(State& state, const syntax::While& statement);
Flow run_for(State& state, const syntax::For& statement);
Flow run_match(State& state, const syntax::Match& statement);

/// The body is taken to succeed unless it is seen to raise.
Flow run_try(State& state, const syntax::Try& statement);
Flow run_with(State& state, const syntax::With& statement);

/// Whether the pattern of a `case` fits. It binds the names that the pattern captures.
Truth match_pattern(State& state, const syntax::Expression& pattern, Value subject);

}  // namespace dllscope::python
