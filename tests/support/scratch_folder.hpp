#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tests/support/memory_environment.hpp"

namespace dllscope::testing {

/// A new folder on disk, which is deleted with this object. Paths are UTF-8, and relative to it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const FileContents& files = {});
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// The host path.
  [[nodiscard]] std::string path(std::string_view relative = {}) const;
  /// Makes the folders on the way, and returns the host path.
  std::string write(std::string_view relative, std::string_view contents);
  /// Makes a symbolic link, or skips the test where the system does not allow it.
  void link(std::string_view relative, std::string_view target);

 private:
  std::string root_;
  std::filesystem::path native_root_;
};

}  // namespace dllscope::testing
