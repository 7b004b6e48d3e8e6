#pragma once

#include "analyzer/input/fetch.hpp"

namespace dllscope::cli {

/// Has uv install wheels, with the user's own settings for indexes. Throws UsageError if uv is absent or fails.
void install_with_uv(const input::Order& order);

}  // namespace dllscope::cli
