#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// These lie in the system's temporary folder, and throw std::system_error.
namespace dllscope::platform {

/// Room for bytes, for use from any thread. The system removes it however the process ends.
class TemporaryFile {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  /// The offset of `size` bytes that nobody else gets.
  std::uint64_t reserve(std::uint64_t size) { return end_.fetch_add(size); }
  void write(std::uint64_t offset, std::string_view bytes) const;
  /// Fills all of `out`, or throws ReadError.
  void read(std::uint64_t offset, std::span<char> out) const;

 private:
  std::intptr_t handle_ = 0;
  std::atomic<std::uint64_t> end_ = 0;
};

/// A new, empty folder, which goes with all that it then holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace dllscope::platform
