#pragma once

// An exception is thrown only if a handler is waiting for it. Otherwise evaluation goes on past it, so that one wrong
// guess cannot end the import, and so that a broken package still shows its whole path.

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

Instance* make_exception(State& state, Name type, std::string_view message);

/// For an error that an operation implies, such as a KeyError. Gives unknown if no handler would take it.
Value raise_error(State& state, Name type, std::string_view message = {});
/// For `raise`, and for a failed import or load. Returns if nothing would take it.
void raise_exception(State& state, Value exception);

/// Whether a handler in the running module would take an exception of this builtin class.
bool is_guarded(State& state, Name type);
/// The same, unless an arm that may not run lies between.
bool would_throw(State& state, Name type);
/// The same, with the handlers of the importing modules too, short of `last`.
bool would_be_caught(State& state, Name type, const Guard* last = nullptr);

/// Whether `except classes:` takes the exception.
bool handles(Value classes, const Class& exception);
/// The first handler that takes it, or null.
const syntax::Handler* find_handler(State& state, const syntax::Try& statement, const Class& exception);
bool ends_in_raise(syntax::Block block);

/// Runs the action as if in `try`. Gives an unbound value if it raises one of the classes.
Value catching(State& state, Value classes, Callback<Value()> action);

}  // namespace dllscope::python
