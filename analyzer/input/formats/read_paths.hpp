#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// What a list of paths holds.
struct Parts {
  /// Folders, and binaries by the folder that they lie in, in the order given.
  std::vector<Part> on_disk;
  /// Sorted by file name.
  std::vector<Part> packages;
  /// For each file that is of no use: its path, a colon and the reason. Sorted.
  std::vector<std::string> skipped;
};

/// Expands wildcards, tells the kinds of path apart and reads each once. Throws UsageError if one does not exist.
Parts read_paths(std::span<const std::string> paths);

}  // namespace dllscope::input
