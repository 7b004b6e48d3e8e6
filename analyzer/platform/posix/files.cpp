#ifndef _WIN32

#include "analyzer/platform/files.hpp"

#include <cerrno>
#include <filesystem>
#include <memory>
#include <string_view>
#include <system_error>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/platform/host.hpp"

namespace dllscope::platform {
namespace {

[[noreturn]] void fail(const std::string& what) {
  throw ReadError(what + ": " + std::generic_category().message(errno));
}

PathKind kind_of(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return PathKind::file;
  return S_ISDIR(status.st_mode) ? PathKind::folder : PathKind::special;
}

PathKind kind_of_failure() {
  const bool leads_nowhere = errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
  return leads_nowhere ? PathKind::absent : PathKind::inaccessible;
}

Entry describe(DIR* folder, const dirent& found) {
  Entry entry{.name = found.d_name, .kind = PathKind::folder};
  if (found.d_type == DT_DIR) return entry;
  struct stat status{};
  bool known = fstatat(dirfd(folder), found.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
  entry.is_link = known && S_ISLNK(status.st_mode);
  if (entry.is_link) known = fstatat(dirfd(folder), found.d_name, &status, 0) == 0;
  entry.kind = known ? kind_of(status) : kind_of_failure();
  if (entry.kind == PathKind::file) entry.size = status.st_size;
  return entry;
}

}  // namespace

InputFile::InputFile(const std::string& path) : handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (handle_ < 0) fail("cannot be opened");
  struct stat status{};
  if (fstat(static_cast<int>(handle_), &status) != 0 || !S_ISREG(status.st_mode)) {
    close(static_cast<int>(handle_));
    throw ReadError("not a regular file");
  }
  size_ = status.st_size;
}

InputFile::~InputFile() { close(static_cast<int>(handle_)); }

std::size_t InputFile::read_some(std::uint64_t offset, std::span<char> out) const {
  while (true) {
    const ssize_t count = pread(static_cast<int>(handle_), out.data(), out.size(), static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno != EINTR) fail("cannot be read");
  }
}

PathKind path_kind(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? kind_of(status) : kind_of_failure();
}

std::vector<Entry> list_folder(const std::string& path) {
  const auto close_folder = [](DIR* opened) { closedir(opened); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()));
  if (!folder) fail("cannot be listed");
  std::vector<Entry> entries;
  for (errno = 0; const dirent* found = readdir(folder.get()); errno = 0) {
    const std::string_view name = found->d_name;
    if (name != "." && name != "..") entries.push_back(describe(folder.get(), *found));
  }
  if (errno != 0) fail("cannot be listed");
  return entries;
}

std::string absolute_path(const std::string& path) {
  std::error_code error;
  std::string absolute = std::filesystem::absolute(path, error).lexically_normal().string();
  if (absolute.size() > 1 && absolute.ends_with('/')) absolute.pop_back();
  return error ? path : absolute;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::string real = std::filesystem::weakly_canonical(path, error).string();
  return absolute_path(error ? path : real);
}

}  // namespace dllscope::platform

#endif
