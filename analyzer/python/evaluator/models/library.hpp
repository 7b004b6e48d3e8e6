#pragma once

// The standard library is not in most scans, and much of it is compiled, so the evaluator brings models of the parts
// that loaders use. They are the Python files in library/, which the evaluator runs like any other code. They reach
// the files and the loader through the builtin functions of one module, `host`.

#include <string_view>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Sets up the builtins and `sys`.
void install_models(State& state);

bool has_model(std::string_view name);
/// The model of a module, run at its first use. Null if there is none. It does not enter `sys.modules`.
Instance* model_module(State& state, std::string_view name);

/// Whether the real module has a name that its namespace lacks here. Unknown outside the standard library.
Truth module_has_standard_name(const State& state, const Dict& names, Name name);

/// The tree lives as long as the evaluation.
const syntax::Body& parse_text(State& state, std::string_view text);
/// As `eval`.
Value evaluate_text(State& state, std::string_view text, Dict* globals, Dict* locals);

}  // namespace dllscope::python
