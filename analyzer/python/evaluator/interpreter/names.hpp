#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Reads a variable of the current frame.
Value read_name(State& state, Name name);
/// Binds it, or unbinds it with an unbound value.
void bind_name(State& state, Frame& frame, Name name, Value value);
/// Binds the target of an assignment, a loop or a `del`.
void assign(State& state, const syntax::Expression& target, Value value);

/// What reading `name` gives if it holds this value: a lazy import runs now.
Value resolve_if_lazy(State& state, Value value, Name name);
/// What a partial namespace may hold under a name that it lacks.
Value unseen_name(State& state, Dict& names, Name name);

}  // namespace dllscope::python
