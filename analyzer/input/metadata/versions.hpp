#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analyzer/model/target.hpp"

// As much of the "Version specifiers" standard as versions of Python itself need: release numbers.
namespace dllscope::input {

/// The leading numbers: "3.13.0rc1" gives 3, 13 and 0.
std::vector<int> release_numbers(std::string_view version);

/// Whether `version operation wanted` holds, as in "3.10" "<" "3.9". Empty if these are not versions.
std::optional<bool> compare_versions(std::string_view version, std::string_view operation, std::string_view wanted);

/// Whether some release of `python` meets a `Requires-Python` value such as ">=3.9.2, !=3.10.*".
bool allows_python(std::string_view specifiers, PythonVersion python);

}  // namespace dllscope::input
