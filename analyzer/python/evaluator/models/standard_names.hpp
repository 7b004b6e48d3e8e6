#pragma once

// What exists in the standard library of CPython for Windows, by version. The answers come from standard_names.txt.
// An owner is a module, such as "os.path", or a class that is modelled, such as "builtins:str".

#include <string_view>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/python/runtime/value.hpp"

namespace dllscope::python {

bool is_standard_module(std::string_view name, PythonVersion version);

/// Unknown if the table does not list the owner's names. A version that the table has not asked only probably lacks
/// what its nearest version lacks.
Truth has_standard_name(std::string_view owner, std::string_view name, PythonVersion version);

/// Empty if the table does not list them.
std::vector<std::string_view> standard_names(std::string_view owner, PythonVersion version);

}  // namespace dllscope::python
