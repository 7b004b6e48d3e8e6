#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The host's files and folders. Paths are UTF-8.
namespace dllscope::platform {

/// A regular file, open for reading at any position and from any thread.
class InputFile {
 public:
  /// Throws ReadError, also for a pipe or a device, on which it never waits.
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// As it was when the file was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills all of `out`, or throws ReadError.
  void read(std::uint64_t offset, std::span<char> out) const;

 private:
  /// Returns the number of bytes read, which is 0 only at the end of the file.
  [[nodiscard]] std::size_t read_some(std::uint64_t offset, std::span<char> out) const;

  std::intptr_t handle_;
  std::uint64_t size_ = 0;
};

/// What a path leads to, once links are followed. `special` is a pipe, a socket or a device.
enum class PathKind : std::uint8_t { absent, file, folder, special, inaccessible };

struct Entry {
  std::string name;
  /// `absent` for a link that leads nowhere.
  PathKind kind = PathKind::absent;
  /// A symbolic link or a junction.
  bool is_link = false;
  std::uint64_t size = 0;
};

PathKind path_kind(const std::string& path);
bool is_file(const std::string& path);
/// Throws ReadError.
std::string read_file(const std::string& path);
/// In no particular order. Throws ReadError.
std::vector<Entry> list_folder(const std::string& path);
/// With forward slashes and without `.`, `..` or a closing slash. Links stay as they are.
std::string absolute_path(const std::string& path);
/// The same, with links resolved.
std::string real_path(const std::string& path);
/// The path of `name` in `folder`.
std::string child_path(const std::string& folder, const std::string& name);
/// The existing paths that fit `pattern`, sorted. `*` and `?` match within one name, but not its leading dot.
std::vector<std::string> expand_wildcards(const std::string& pattern);

}  // namespace dllscope::platform
