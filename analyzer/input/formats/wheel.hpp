#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

bool is_wheel(const std::string& path);

/// The name, version and tags in "name-version[-build]-python-abi-platform.whl". Empty for any other file name.
std::optional<Distribution> parse_wheel_name(std::string_view path);

/// Lists the wheel at a host path as if it were installed. The part always has exactly one distribution, and holds a
/// diagnostic if the archive cannot be read. It keeps no file open.
Part read_wheel(const std::string& path);

/// The ABI tag of a wheel that only PyPy installs. Empty for any other part.
std::string pypy_abi_of(const Part& part);

}  // namespace dllscope::input
