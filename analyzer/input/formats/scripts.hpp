#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

struct Scripts {
  /// The environment path of each script.
  std::vector<std::string> paths;
  /// What must join the environment for those that lie outside it, under "<app>", "<app 2>" and so on.
  std::vector<Part> applications;
};

/// Finds a place in the environment of `scanned` for each of the host paths. Throws UsageError if one cannot be read.
Scripts place_scripts(std::span<const std::string> host_paths, const Part& scanned);

}  // namespace dllscope::input
