#pragma once

// The standard library is not in most scans, and much of it is compiled, so the evaluator brings models of the parts
// that loaders use. They are the Python files in library/, which the evaluator runs like any other code. They reach
// the files and the loader through the builtin functions of one module, `host`.

#include <string_view>
#include <vector>

#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// Sets up the builtins and `sys`.
void install_models(State& state);

bool has_model(std::string_view name);
/// The model of a module, run at its first use. Null if there is none. It does not enter `sys.modules`.
Instance* model_module(State& state, std::string_view name);

/// Whether the real module has a name that its namespace lacks here. Unknown outside the standard library.
Truth module_has_standard_name(const State& state, const Dict& names, Name name);

/// Whether the real class has an attribute. Unknown unless the table of names has this builtin class.
Truth builtin_has_name(const State& state, const Class& type, Name name);

/// Whether a module that was not seen being imported is in `sys.modules` all the same, as one of the standard library.
Truth is_loaded_unseen(const State& state, std::string_view module);

/// The names that `import *` may take from a module of the standard library. Empty for any other.
std::vector<std::string_view> public_standard_names(const State& state, std::string_view module);

/// The tree lives as long as the evaluation.
const syntax::Body& parse_text(State& state, std::string_view text);
/// As `eval`.
Value evaluate_text(State& state, std::string_view text, Dict* globals, Dict* locals);

}  // namespace dllscope::python
