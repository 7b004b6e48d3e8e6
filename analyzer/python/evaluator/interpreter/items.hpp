#pragma once

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// `container[key]`
Value get_item(State& state, Value container, Value key);
/// An unbound value deletes the item.
void set_item(State& state, Value container, Value key, Value value);
Value length_of(State& state, Value container);

/// The dictionary's own key that equals this one by an `__eq__` or as a frozen set, or else the key itself. That is
/// doubtful if not all of the dictionary's keys were compared with it.
Value stored_key(State& state, const Dict& dict, Value key);
/// The value under a key: unbound if there is none, and unknown if that cannot be told.
Value find_entry(State& state, const Dict& dict, Value key);
/// Visits the entries of a mapping, or the pairs of an iterable. Returns whether those were all.
bool for_each_entry(State& state, Value mapping, Callback<void(Value, Value)> visit);
void update_dict(State& state, Dict& dict, Value mapping);
void extend_list(State& state, Sequence& list, Value iterable);

}  // namespace dllscope::python
