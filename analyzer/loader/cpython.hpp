#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analyzer/model/target.hpp"

// What is known of CPython's own DLLs. Names may have any letter case.

namespace dllscope::loader {

/// "python39.dll", "python313t.dll" or "python311_d.dll", but not "python3.dll".
bool is_versioned_python_dll(std::string_view name);
/// "python3.dll" or "python3t.dll".
bool is_stable_abi_dll(std::string_view name);

/// The first Python whose python3.dll exports the name. Empty if all do, and for a name that is not known.
std::optional<PythonVersion> first_python_with(std::string_view symbol);

/// The DLLs of the interpreter's own that importing this standard module maps, in lower case.
std::vector<std::string_view> dlls_of_standard_module(std::string_view module, PythonVersion python);

/// Whether that DLL lies in the interpreter's DLLs folder. `name` is in lower case.
bool is_in_dlls_folder(std::string_view name, PythonVersion python);

}  // namespace dllscope::loader
