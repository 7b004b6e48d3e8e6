#ifdef _WIN32

#include "analyzer/platform/terminal.hpp"

#include <algorithm>

#include "analyzer/platform/windows/api.hpp"

namespace dllscope::platform {
namespace {

HANDLE handle_of(Stream stream) {
  return GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

/// A console takes UTF-16 in any code page, so the user's need not be changed.
DWORD write_to_console(HANDLE console, std::string_view text) {
  constexpr std::size_t piece_size = 8192;
  const std::wstring wide = to_utf16(text);
  for (std::wstring_view rest = wide; !rest.empty();) {
    auto size = static_cast<DWORD>(std::min(rest.size(), piece_size));
    if (size < rest.size() && IS_HIGH_SURROGATE(rest[size - 1])) --size;
    DWORD count = 0;
    if (WriteConsoleW(console, rest.data(), size, &count, nullptr) == 0) return GetLastError();
    rest.remove_prefix(count);
  }
  return ERROR_SUCCESS;
}

}  // namespace

void prepare_terminal() {
  for (const Stream stream : {Stream::output, Stream::error}) {
    if (DWORD mode = 0; GetConsoleMode(handle_of(stream), &mode) != 0) {
      SetConsoleMode(handle_of(stream), mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
}

bool is_terminal(Stream stream) {
  // A console too old for escape sequences gets plain text, as a file does.
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

int terminal_width(Stream stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handle_of(stream), &screen) == 0) return 0;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool write(Stream stream, std::string_view text) {
  HANDLE handle = handle_of(stream);
  DWORD mode = 0;
  const DWORD error = GetConsoleMode(handle, &mode) != 0 ? write_to_console(handle, text) : write_all(handle, text);
  if (error == ERROR_BROKEN_PIPE || error == ERROR_NO_DATA || error == ERROR_PIPE_NOT_CONNECTED) return false;
  if (error != ERROR_SUCCESS) throw_system_error(error);
  return true;
}

}  // namespace dllscope::platform

#endif
