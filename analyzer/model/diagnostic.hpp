#pragma once

#include <compare>
#include <string>

namespace dllscope {

/// Something that the analysis could not read or follow.
struct Diagnostic {
  /// An environment path, or the name of an archive.
  std::string path;
  std::string message;
  /// Whether the result lacks something because of it, which makes the exit status 3.
  bool incomplete = true;

  friend auto operator<=>(const Diagnostic&, const Diagnostic&) = default;
};

}  // namespace dllscope
