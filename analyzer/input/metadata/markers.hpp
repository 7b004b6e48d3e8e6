#pragma once

#include <span>
#include <string_view>

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/target.hpp"

namespace dllscope::input {

/// Evaluates a dependency's condition, such as `sys_platform == "win32" and python_version < "3.11"`, for an
/// installation with that extra. It holds if it does on any patch release of the target's Python. One that is empty or
/// cannot be understood holds.
bool marker_holds(std::string_view marker, const Target& target, std::string_view extra = "");

/// Sets `applies` of every requirement, and follows the extras that one distribution asks of another.
void settle_requirements(std::span<Distribution> distributions, const Target& target);

}  // namespace dllscope::input
