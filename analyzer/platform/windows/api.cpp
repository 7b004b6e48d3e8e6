#ifdef _WIN32

#include "analyzer/platform/windows/api.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include <fmt/format.h>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::platform {
namespace {

constexpr std::wstring_view long_prefix = LR"(\\?\)";
constexpr std::wstring_view long_share_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view share_prefix = LR"(\\)";
constexpr std::wstring_view device_prefix = LR"(\\.\)";

/// Unlike the standard library's, it gives UTF-8 whatever the user's language.
class WindowsErrors : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "windows"; }
  [[nodiscard]] std::string message(int error) const override { return describe_error(static_cast<DWORD>(error)); }
};

}  // namespace

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), narrow.data(),
                                    static_cast<int>(narrow.size()), nullptr, nullptr));
  return narrow;
}

std::wstring native_path(const std::string& path) {
  std::wstring given = to_utf16(path);
  std::ranges::replace(given, L'/', L'\\');
  std::wstring full =
      filled_by([&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(given.c_str(), size, buffer, nullptr); });
  if (full.empty() || full.starts_with(long_prefix) || full.starts_with(device_prefix)) return full;
  if (full.starts_with(share_prefix)) return full.replace(0, share_prefix.size(), long_share_prefix);
  return full.insert(0, long_prefix);
}

std::string portable_path(std::wstring_view path) {
  std::wstring plain(path);
  if (plain.starts_with(long_share_prefix)) {
    plain.replace(0, long_share_prefix.size(), share_prefix);
  } else if (plain.starts_with(long_prefix) && plain.find(L':') == long_prefix.size() + 1) {
    plain.erase(0, long_prefix.size());
  }
  std::ranges::replace(plain, L'\\', L'/');
  if (plain.ends_with(L'/') && !plain.ends_with(L":/")) plain.pop_back();
  return to_utf8(plain);
}

Handle open_handle(const std::wstring& path, DWORD access, DWORD creation, DWORD flags) {
  const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE handle = CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

DWORD write_all(HANDLE handle, std::string_view bytes) {
  while (!bytes.empty()) {
    DWORD count = 0;
    const auto size = static_cast<DWORD>(std::min<std::uint64_t>(bytes.size(), mib));
    if (WriteFile(handle, bytes.data(), size, &count, nullptr) == 0) return GetLastError();
    bytes.remove_prefix(count);
  }
  return ERROR_SUCCESS;
}

std::string describe_error(DWORD error) {
  std::array<wchar_t, 512> buffer{};
  const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                      buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
  std::string message(trim(to_utf8({buffer.data(), length})));
  if (message.ends_with('.')) message.pop_back();
  return message.empty() ? fmt::format("Windows error {}", error) : message;
}

void throw_system_error(DWORD error) {
  static const WindowsErrors category;
  throw std::system_error(static_cast<int>(error), category);
}

}  // namespace dllscope::platform

#endif
