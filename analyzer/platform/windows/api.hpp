#pragma once

#ifdef _WIN32

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

namespace dllscope::platform {

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// Absolute and with the `\\?\` prefix, which lifts the limit of 260 characters.
std::wstring native_path(const std::string& path);
/// Without that prefix, and with forward slashes.
std::string portable_path(std::wstring_view path);

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Shares the file with all other users. Empty on failure, with the cause in GetLastError.
Handle open_handle(const std::wstring& path, DWORD access, DWORD creation, DWORD flags);

/// Returns ERROR_SUCCESS, or the error that stopped it.
DWORD write_all(HANDLE handle, std::string_view bytes);

/// Windows' own words for an error.
std::string describe_error(DWORD error);
[[noreturn]] void throw_system_error(DWORD error);

/// For the calls that fill a buffer and return its length, or else the size that they need. Empty on failure.
template <typename Call>
std::wstring filled_by(Call call) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD length = call(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = length < text.size();
    text.resize(fits ? length : length + 1);
    if (fits) return text;
  }
}

}  // namespace dllscope::platform

#endif
