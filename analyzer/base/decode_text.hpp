#pragma once

#include <string>

namespace dllscope::input {

/// A text file's bytes as UTF-8 without a byte order mark. Takes UTF-8, and UTF-16 as PowerShell writes it. Line ends
/// stay as they are.
std::string decode_text(std::string bytes);

}  // namespace dllscope::input
