#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/input/fetch.hpp"
#include "analyzer/model/target.hpp"

namespace dllscope::input {

struct InputRequest {
  /// Host paths in UTF-8, as typed. Wildcards are expanded here, since Windows shells do not.
  std::vector<std::string> paths;
  /// Inputs that only resolve imports.
  std::vector<std::string> supporting_paths;
  /// Entry scripts of applications. Each becomes a file of every environment, with the modules beside it.
  std::vector<std::string> scripts;
  /// Where the sources of bytecode are found.
  std::vector<std::string> source_paths;
  /// Applies the user's flags to each target that was detected, before anything depends on it.
  std::function<void(Target&)> adjust_target;
  Fetching fetching;
};

struct Inputs {
  /// An archive that cannot be read still gives one, which holds the diagnostic.
  std::vector<Environment> environments;
  /// Files that were skipped, and why.
  std::vector<std::string> notes;
};

/// Turns the user's paths into environments. Throws UsageError for a path that does not exist, and when no path is of
/// use.
Inputs open_inputs(InputRequest request);

}  // namespace dllscope::input
