#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dllscope::platform {

enum class Stream : std::uint8_t { output, error };

/// Makes the standard streams take UTF-8 and escape sequences, without newline translation. Call it first.
void prepare_terminal();
bool is_terminal(Stream stream);
/// In columns. 0 if the stream is no terminal.
int terminal_width(Stream stream);
/// False if the reader has gone away. Throws std::system_error for any other failure, such as a full disk.
bool write(Stream stream, std::string_view text);

}  // namespace dllscope::platform
