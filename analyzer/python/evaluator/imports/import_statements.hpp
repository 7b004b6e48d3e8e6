#pragma once

#include <string_view>

#include "analyzer/python/evaluator/imports/importer.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

void run_import(State& state, const syntax::Import& statement);
/// Whether it names a module that cannot be found. Imports nothing.
bool imports_absent_module(State& state, const syntax::Import& statement);
/// Binds the statement's names to a placeholder instead of running it.
void skip_import(State& state, const syntax::Import& statement, Value placeholder);
/// Code reads `name`, whose statement has not run.
Value use_lazy_binding(State& state, LazyBinding& binding, Name name);

/// `from module import member`. `module` is what the import of `module_name` gave.
Value import_member(State& state, Value module, std::string_view module_name, Name member, IfAbsent if_absent);
/// The package that relative imports start from, in a module with these globals.
std::string_view package_of(const Dict& globals);

}  // namespace dllscope::python
