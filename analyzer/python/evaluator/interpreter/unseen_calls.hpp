// Code that we cannot see into may call what it is given, as a thread does its target:
//
//   threading.Thread(target=load_backend).start()
//
// If that has the look of importing or loading, it is explored: run once with unknown arguments, and undone. What it
// imports is then merely possible, and the place is a gap. The same goes for a call that the evaluation passes over.
#pragma once

#include <string_view>

#include "analyzer/python/evaluator/interpreter/calls.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Whether its text, or that of a function which it calls by name, speaks of importing or loading, or sets a
/// global variable on which that could hang.
bool could_import(State& state, const Function& function);

/// Calls code that is compiled, has no model, or is unknown altogether. `function.name` may be empty.
Value call_unseen(State& state, const Opaque& function, const Arguments& arguments);
/// Unknown code may call the value, or what it holds.
void hand_over(State& state, Value value);
/// A method of this name is called on an unknown object, which may be of any class of the running code's module.
void explore_namesakes(State& state, Name method);
/// The same for one class.
void explore_member(State& state, Class& type, Name method);
/// For a doubtful function, class or object: the function or class that the other arm of its condition has. Or unbound.
Value rival_of(const State& state, Value value);
/// Explores a call that is not made.
void explore_passed_over(State& state, Callback<void()> make_call);
/// The receiver's method is unknown, and may change it or call its other methods.
void call_unseen_method(State& state, Value receiver, Name method);

}  // namespace dllscope::python
