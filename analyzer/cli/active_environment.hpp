#pragma once

#include <optional>
#include <string>

namespace dllscope::cli {

/// What the host says of the Python environment that the user is in.
struct Surroundings {
  /// VIRTUAL_ENV
  std::optional<std::string> virtual_env;
  /// CONDA_PREFIX
  std::optional<std::string> conda_prefix;
  /// The running program, as an absolute path.
  std::string program;
};

struct ActiveEnvironment {
  std::string path;
  /// How it was found, such as "the active venv".
  std::string description;
};

/// The Windows environment to scan when no PATH is given. Throws UsageError if there is none.
ActiveEnvironment find_active_environment(const Surroundings& surroundings);

/// Its path for this process. Tells the user which it is.
std::string announce_active_environment();

}  // namespace dllscope::cli
