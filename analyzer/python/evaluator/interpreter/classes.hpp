#pragma once

#include <span>
#include <string_view>

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Runs a `class` statement, short of its decorators.
Value define_class(State& state, const syntax::Class& definition);
/// As `type.__new__`, short of the hooks that it calls.
Class* make_class(State& state, Class* metaclass, std::string_view name, std::span<const Value> bases,
                  Dict* attributes);
/// Calls `__set_name__` of its attributes, and `__init_subclass__` of its parent.
void call_class_hooks(State& state, Class& type, Arguments keywords);

/// `type(...)`, through the metaclass.
Value call_class(State& state, Class& type, Arguments arguments);
/// As `type.__call__`.
Value instantiate(State& state, Class& type, Arguments arguments);

/// `classes` is a class, or a tuple of them.
Truth is_instance(State& state, Value value, Value classes);
Truth is_subclass(State& state, Value type, Value classes);

}  // namespace dllscope::python
