#pragma once

#include <string_view>

#include "analyzer/model/target.hpp"

namespace dllscope::input {

/// Evaluates a dependency's condition, such as `sys_platform == "win32" and python_version < "3.11"`, for an
/// installation without extras. One that is empty or cannot be understood holds.
bool marker_holds(std::string_view marker, const Target& target);

}  // namespace dllscope::input
