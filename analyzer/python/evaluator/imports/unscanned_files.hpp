#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "analyzer/input/environment.hpp"

namespace dllscope::python {

/// What exists on the user's machine though the scan does not hold it: parts of Windows and of Python, and whatever the
/// evaluated code has written. All paths are absolute Windows paths.
class UnscannedFiles {
 public:
  explicit UnscannedFiles(const input::Environment& environment);

  [[nodiscard]] bool is_folder(std::string_view path) const;
  [[nodiscard]] bool is_file(std::string_view path) const;
  [[nodiscard]] bool is_written(std::string_view file) const;
  /// Whether code has written a module or a package folder of that name there.
  [[nodiscard]] bool has_written_module(std::string_view folder, std::string_view name) const;

  /// Its parents then exist too.
  void add_written(std::string_view path, bool is_folder);

 private:
  /// Normalised and case-folded.
  using Paths = std::set<std::string, std::less<>>;

  Paths standard_folders_;
  Paths standard_files_;
  Paths written_folders_;
  Paths written_files_;
};

}  // namespace dllscope::python
