#pragma once

#include <string>
#include <string_view>

namespace dllscope {

/// A path without what changes from one build to the next: the site-packages folder, letter case, Python tags,
/// version numbers and the hashes in DLL names.
std::string stable_name(std::string_view path);
}  // namespace dllscope
