#pragma once

#include <string_view>

namespace dllscope::gate {

/// Throws ReadError if the brackets of a JSON or TOML text nest deeper than any real file's. Each level would cost a
/// parser stack or memory, and neither parser has a limit that is cheap to use.
void refuse_deep_nesting(std::string_view text);

}  // namespace dllscope::gate
