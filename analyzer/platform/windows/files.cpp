#ifdef _WIN32

#include "analyzer/platform/files.hpp"

#include <algorithm>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/platform/windows/api.hpp"

namespace dllscope::platform {
namespace {

[[noreturn]] void fail(const char* what) {
  const DWORD error = GetLastError();
  throw ReadError(what + (": " + describe_error(error)));
}

HANDLE as_handle(std::intptr_t handle) { return reinterpret_cast<HANDLE>(handle); }

std::uint64_t from_halves(DWORD high, DWORD low) { return (std::uint64_t{high} << 32) | low; }

/// Follows links, takes folders too, and needs no right to read.
Handle open_to_inspect(const std::string& path) {
  return open_handle(native_path(path), FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

PathKind kind_of_failure() {
  const DWORD error = GetLastError();
  const bool is_there =
      error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION || error == ERROR_CANT_ACCESS_FILE;
  return is_there ? PathKind::inaccessible : PathKind::absent;
}

Entry inspect(const std::string& path) {
  const Handle handle = open_to_inspect(path);
  if (!handle) return {.kind = kind_of_failure()};
  BY_HANDLE_FILE_INFORMATION status{};
  if (GetFileType(handle.get()) != FILE_TYPE_DISK || GetFileInformationByHandle(handle.get(), &status) == 0) {
    return {.kind = PathKind::special};
  }
  if ((status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return {.kind = PathKind::folder};
  return {.kind = PathKind::file, .size = from_halves(status.nFileSizeHigh, status.nFileSizeLow)};
}

Entry describe(const std::string& folder, const WIN32_FIND_DATAW& found) {
  const std::string name = to_utf8(found.cFileName);
  // Other reparse points, such as OneDrive's, are ordinary files and folders.
  const bool is_link =
      (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(found.dwReserved0) != 0;
  if (is_link) {
    const Entry target = inspect(child_path(folder, name));
    return {.name = name, .kind = target.kind, .is_link = true, .size = target.size};
  }
  if ((found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) return {.name = name, .kind = PathKind::folder};
  return {.name = name, .kind = PathKind::file, .size = from_halves(found.nFileSizeHigh, found.nFileSizeLow)};
}

}  // namespace

InputFile::InputFile(const std::string& path) {
  Handle handle = open_handle(native_path(path), GENERIC_READ, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL);
  if (!handle) fail("cannot be opened");
  LARGE_INTEGER size{};
  if (GetFileType(handle.get()) != FILE_TYPE_DISK || GetFileSizeEx(handle.get(), &size) == 0) {
    throw ReadError("not a regular file");
  }
  size_ = static_cast<std::uint64_t>(size.QuadPart);
  handle_ = reinterpret_cast<std::intptr_t>(handle.release());
}

InputFile::~InputFile() { CloseHandle(as_handle(handle_)); }

std::size_t InputFile::read_some(std::uint64_t offset, std::span<char> out) const {
  OVERLAPPED position{};
  position.Offset = static_cast<DWORD>(offset);
  position.OffsetHigh = static_cast<DWORD>(offset >> 32);
  const auto size = static_cast<DWORD>(std::min<std::uint64_t>(out.size(), 16 * mib));
  DWORD count = 0;
  if (ReadFile(as_handle(handle_), out.data(), size, &count, &position) == 0 && GetLastError() != ERROR_HANDLE_EOF) {
    fail("cannot be read");
  }
  return count;
}

PathKind path_kind(const std::string& path) { return inspect(path).kind; }

std::vector<Entry> list_folder(const std::string& path) {
  std::wstring pattern = native_path(path);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr,
                                   FIND_FIRST_EX_LARGE_FETCH);
  if (search == INVALID_HANDLE_VALUE) {
    if (GetLastError() == ERROR_FILE_NOT_FOUND) return {};  // An empty drive has not even a dot.
    fail("cannot be listed");
  }
  const auto end_search = [](HANDLE handle) { FindClose(handle); };
  const std::unique_ptr<void, decltype(end_search)> owner(search);
  std::vector<Entry> entries;
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") entries.push_back(describe(path, found));
  } while (FindNextFileW(search, &found) != 0);
  if (GetLastError() != ERROR_NO_MORE_FILES) fail("cannot be listed");
  return entries;
}

std::string absolute_path(const std::string& path) { return portable_path(native_path(path)); }

std::string real_path(const std::string& path) {
  const Handle handle = open_to_inspect(path);
  if (!handle) return absolute_path(path);
  const std::wstring real = filled_by([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(handle.get(), buffer, size, VOLUME_NAME_DOS);
  });
  return real.empty() ? absolute_path(path) : portable_path(real);
}

}  // namespace dllscope::platform

#endif
