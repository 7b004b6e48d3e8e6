// A module that no file holds need not be missing. A scan seldom has all that a package requires, and compiled code can
// put modules into `sys.modules`. But neither excuses everything: a requirement does not bring the package's own
// modules or those of Unix, and an extension does not make a module whose name it lacks.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "analyzer/python/evaluator/imports/world.hpp"
#include "analyzer/python/evaluator/interpreter/state.hpp"

namespace dllscope::python {

/// A distribution, or for a file without one, its top folder less a suffix such as ".libs".
using PackageKey = std::pair<DistributionId, std::string_view>;
PackageKey package_key(const Inventory& inventory, FileId file);
bool are_of_one_package(const Inventory& inventory, FileId first, FileId second);

/// Whether a requirement that was left out of the scan could hold the module. `parent` is its package's namespace.
bool could_requirement_supply(State& state, const Trigger& trigger, std::string_view name, const Dict* parent);
/// Whether an extension that is loaded could have put the module into `sys.modules`. Reads the extensions.
bool could_extension_register(State& state, std::string_view name);
/// Whether an extension is bound to fail without this module of another package. A plain import takes no names.
bool is_foreign_module_needed(State& state, FileId extension, std::string_view name, bool is_plain);
/// Whether the module's package is absent, and no requirement of the extension's owner, optional or not, could hold it.
bool is_undeclared(State& state, FileId extension, std::string_view name);
/// True for a binary that cannot be read.
bool may_hold_text(State& state, FileId binary, std::string_view text);
/// Whether compiled code that imports the absent module as it starts is then bound to fail.
bool is_needed_by_compiled_code(std::string_view name, std::string_view importing_module);
/// A file on the path that bears the module's name with a suffix that Python does not try here, or nothing.
std::string_view misnamed_file(State& state, std::string_view name, const Dict* parent);

}  // namespace dllscope::python
