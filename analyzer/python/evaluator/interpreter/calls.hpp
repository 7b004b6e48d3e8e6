#pragma once

#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

struct Arguments {
  Arguments() = default;
  Arguments(std::initializer_list<Value> values) : positional(values) {}

  void prepend(Value receiver) { positional.insert(positional.begin(), receiver); }

  std::vector<Value> positional;
  std::vector<std::pair<Name, Value>> keywords;
  /// An unknown `*` or `**` argument may give more.
  bool is_partial = false;
};

/// Calls anything. What cannot be called, or is not worth following, gives unknown.
Value call(State& state, Value callee, Arguments arguments = {});
/// Calls a special method of the object. Unbound if it has none.
Value call_special(State& state, Value object, Name name, Arguments arguments = {});
/// Calls `receiver.name`.
Value call_method(State& state, Value receiver, Name name, Arguments arguments = {});

/// Runs the body of a function whose arguments are in the scope. A generator's items go to the consumer.
Value run_function(State& state, const Function& function, Scope* scope, Value first_argument,
                   const Consumer* consumer = nullptr);

/// `def` and `lambda`: evaluates the defaults, in the current frame.
Value make_function(State& state, const syntax::Function* definition, const syntax::Expression* lambda);

}  // namespace dllscope::python
