#pragma once

#include <string_view>

namespace dllscope::platform {

/// Returns 0, or the `errno` that stopped it.
int write_all(int descriptor, std::string_view text);

}  // namespace dllscope::platform
