#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyzer/model/target.hpp"

// The library uses no network and starts no program. A client that wants requirements fetched lends it an installer.
namespace dllscope::input {

/// What to install, with all that it requires in turn.
struct Order {
  Target target;
  /// Host paths of requirements files, pyproject.toml and pylock.toml.
  std::vector<std::string> requirement_files;
  /// Each is like "toolkit[blas] >=2".
  std::vector<std::string> requirements;
  /// The names of distributions that are there already.
  std::vector<std::string> present;
  /// An empty, temporary host folder, to be filled as by `pip install --prefix`.
  std::string prefix;
};

struct Fetching {
  /// Without paths they are the input. Beside paths they are supporting input.
  std::vector<std::string> requirement_files;
  /// Whether to fetch the requirements that the input declares and lacks, as supporting input.
  bool resolve = false;
  /// Called once for each environment that needs it. Throws UsageError.
  std::function<void(const Order&)> install;
};

}  // namespace dllscope::input
