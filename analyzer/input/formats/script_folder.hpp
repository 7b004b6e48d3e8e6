#pragma once

#include <string>
#include <string_view>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Adds the modules and DLLs that an import could reach from a host folder. False if it stopped at the limit.
bool list_importable_files(const std::string& root, std::vector<File>& files);

/// The script at a real host path, and the modules and DLLs that it could import from its own folder, all placed under
/// the environment path `mount`.
Part read_script_folder(const std::string& script, std::string_view mount);

}  // namespace dllscope::input
