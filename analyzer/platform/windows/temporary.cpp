#ifdef _WIN32

#include "analyzer/platform/temporary.hpp"

#include <algorithm>
#include <filesystem>
#include <random>
#include <system_error>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/platform/windows/api.hpp"

namespace dllscope::platform {
namespace {

std::string temporary_path() {
  const std::wstring folder = filled_by([](wchar_t* buffer, DWORD size) { return GetTempPathW(size, buffer); });
  if (folder.empty()) throw_system_error(GetLastError());
  std::random_device random;
  return fmt::format("{}/dllscope-{:08x}{:08x}", portable_path(folder), random(), random());
}

/// Calls ReadFile or WriteFile until all is moved. False if it fails.
template <typename Byte, typename Transfer>
bool transfer_all(std::intptr_t handle, std::uint64_t offset, std::span<Byte> bytes, Transfer transfer) {
  while (!bytes.empty()) {
    OVERLAPPED position{};
    position.Offset = static_cast<DWORD>(offset);
    position.OffsetHigh = static_cast<DWORD>(offset >> 32);
    const auto size = static_cast<DWORD>(std::min<std::uint64_t>(bytes.size(), 16 * mib));
    DWORD count = 0;
    if (transfer(reinterpret_cast<HANDLE>(handle), bytes.data(), size, &count, &position) == 0 || count == 0)
      return false;
    offset += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace

TemporaryFile::TemporaryFile() {
  Handle handle = open_handle(native_path(temporary_path()), GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  if (!handle) throw_system_error(GetLastError());
  handle_ = reinterpret_cast<std::intptr_t>(handle.release());
}

TemporaryFile::~TemporaryFile() { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

void TemporaryFile::write(std::uint64_t offset, std::string_view bytes) const {
  if (!transfer_all(handle_, offset, std::span<const char>(bytes), WriteFile)) throw_system_error(GetLastError());
}

void TemporaryFile::read(std::uint64_t offset, std::span<char> out) const {
  if (!transfer_all(handle_, offset, out, ReadFile)) throw ReadError("its copy in the temporary folder cannot be read");
}

TemporaryFolder::TemporaryFolder() : path_(temporary_path()) {
  if (CreateDirectoryW(native_path(path_).c_str(), nullptr) == 0) throw_system_error(GetLastError());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(native_path(path_), ignored);
}

}  // namespace dllscope::platform

#endif
