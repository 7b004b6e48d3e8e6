#pragma once

#include <span>
#include <string>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// By its name or its first bytes.
bool is_binary(const std::string& path);

/// Reads binaries that lie in one folder. The other DLLs of that folder come along as supporting files.
Part read_binaries_beside(std::span<const std::string> paths);

}  // namespace dllscope::input
