#pragma once

#include <string>
#include <string_view>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// The script at a real host path, and the modules and DLLs that it could import from its own folder, all placed under
/// the environment path `mount`.
Part read_application(const std::string& script, std::string_view mount);

}  // namespace dllscope::input
