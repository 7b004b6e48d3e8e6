#ifndef _WIN32

#include "analyzer/platform/temporary.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "analyzer/base/errors.hpp"

namespace dllscope::platform {
namespace {

std::string temporary_pattern() { return (std::filesystem::temp_directory_path() / "dllscope-XXXXXX").string(); }

[[noreturn]] void fail_in_temporary_folder() {
  throw std::system_error(errno, std::generic_category(), "cannot write to the temporary folder");
}

}  // namespace

TemporaryFile::TemporaryFile() {
  std::string path = temporary_pattern();
  handle_ = mkostemp(path.data(), O_CLOEXEC);
  if (handle_ < 0) fail_in_temporary_folder();
  unlink(path.c_str());
}

TemporaryFile::~TemporaryFile() { close(static_cast<int>(handle_)); }

void TemporaryFile::write(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(static_cast<int>(handle_), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_in_temporary_folder();
    offset += count;
    bytes.remove_prefix(count);
  }
}

void TemporaryFile::read(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t count = pread(static_cast<int>(handle_), out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw ReadError("its copy in the temporary folder cannot be read");
    offset += count;
    out = out.subspan(count);
  }
}

TemporaryFolder::TemporaryFolder() : path_(temporary_pattern()) {
  if (mkdtemp(path_.data()) == nullptr) fail_in_temporary_folder();
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace dllscope::platform

#endif
