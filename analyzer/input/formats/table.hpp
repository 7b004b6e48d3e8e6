#pragma once

#include <span>
#include <string>

#include "analyzer/input/tree/part.hpp"
#include "analyzer/platform/files.hpp"

namespace dllscope::input {

/// One kind of input. Its functions take host paths, as the user gave them.
struct Format {
  /// Whether it is a file or a folder.
  platform::PathKind kind = platform::PathKind::file;
  /// Takes a quick look, and throws nothing.
  bool (*recognizes)(const std::string& path) = nullptr;
  /// Damage becomes a diagnostic of the part.
  Part (*read)(const std::string& path) = nullptr;
  /// In place of `read`, where the given files of one folder make one part.
  Part (*read_together)(std::span<const std::string> paths) = nullptr;
  /// A package has one distribution, and shares an environment with the packages that suit it.
  bool is_package = false;
};

/// The first row of the table that recognizes the path. Null if none does.
const Format* format_of(const std::string& path);

}  // namespace dllscope::input
