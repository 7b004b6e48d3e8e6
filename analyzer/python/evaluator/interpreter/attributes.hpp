#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Null if it is unknown.
Class* class_of(const State& state, Value value);
bool is_module(const State& state, Value value);

/// As `object.name`, but unbound instead of an AttributeError. Doubtful if it is only assumed to exist.
Value find_attribute(State& state, Value object, Name name);
Value get_attribute(State& state, Value object, Name name);
/// An unbound value deletes it.
void set_attribute(State& state, Value object, Name name, Value value);

// The same without `__getattribute__`, `__getattr__` and `__setattr__`, as `object` implements them.
Value find_own_attribute(State& state, Value object, Name name);
void set_own_attribute(State& state, Value object, Name name, Value value);

/// The function that `object.name(...)` calls with the object as its first argument. Unbound if the attribute is
/// anything else.
Value find_plain_method(const State& state, Value object, Name name);
/// A special method, which Python looks up on the class alone, bound to the object. Unbound if there is none.
Value find_special(State& state, Value object, Name name);

}  // namespace dllscope::python
