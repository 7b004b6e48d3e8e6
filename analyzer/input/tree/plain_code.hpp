#pragma once

#include <optional>
#include <string>

#include "analyzer/input/environment.hpp"

// Distributions that share a namespace each install its `__init__.py`. The copies differ in their licence headers and
// line ends, and any of them serves.

namespace dllscope::input {

/// The lines of a small `__init__.py`, without comments, blank lines and line-end styles. Empty for any other file, and
/// for one that cannot be read.
std::optional<std::string> plain_package_code(const Storage& storage, FileId id, const File& file);

/// Whether such code does nothing but declare a namespace package.
bool only_declares_namespace(std::string_view code);

}  // namespace dllscope::input
