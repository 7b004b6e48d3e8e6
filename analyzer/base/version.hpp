#pragma once

#include <string_view>

namespace dllscope {

/// Of this program, as the top CMakeLists.txt states it.
std::string_view version();

}  // namespace dllscope
