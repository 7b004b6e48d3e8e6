#pragma once

#include <string>
#include <vector>

#include "analyzer/cli/options.hpp"

namespace dllscope::cli {

/// The words that describe the user's machine. Those that are empty were not given.
struct TypedTarget {
  std::string python;
  std::string machine;
  std::string layout;
  std::string windows;
  /// Each is NAME=VALUE.
  std::vector<std::string> variables;
};

/// Sets what `typed` gives. Throws UsageError.
void read_target_options(const TypedTarget& typed, api::TargetOverrides& options);

}  // namespace dllscope::cli
