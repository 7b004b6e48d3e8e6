#include "analyzer/cli/active_environment.hpp"

#include <string_view>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/cli/output.hpp"
#include "analyzer/platform/files.hpp"
#include "analyzer/platform/host.hpp"

namespace dllscope::cli {
namespace {

constexpr std::string_view advice = "Name a venv, a conda prefix, site-packages, any folder, wheels or one binary.";

/// Other systems have lib/python3.12/site-packages instead. conda spells the folder either way.
bool is_windows_environment(const std::string& folder) {
  const auto has = [&](const char* child) {
    return platform::path_kind(platform::child_path(folder, child)) == platform::PathKind::folder;
  };
  return has("Lib/site-packages") || has("lib/site-packages");
}

ActiveEnvironment require_windows(ActiveEnvironment active) {
  if (is_windows_environment(active.path)) return active;
  throw UsageError(fmt::format("no PATH was given, and {}, {}, is not a Windows environment. {}", active.description,
                               active.path, advice));
}

}  // namespace

ActiveEnvironment find_active_environment(const Surroundings& surroundings) {
  // A venv is often activated on top of conda's base environment, and then it is the one that Python uses.
  if (const std::string venv = surroundings.virtual_env.value_or(""); !venv.empty()) {
    return require_windows({.path = venv, .description = "the active venv"});
  }
  if (const std::string prefix = surroundings.conda_prefix.value_or(""); !prefix.empty()) {
    return require_windows({.path = prefix, .description = "the active conda environment"});
  }
  for (std::string_view folder = parent_folder(surroundings.program); !folder.empty(); folder = parent_folder(folder)) {
    if (is_windows_environment(std::string(folder))) {
      return {.path = std::string(folder), .description = "the environment that dllscope is installed in"};
    }
  }
  throw UsageError(fmt::format("no PATH was given, and no Windows environment is active. {}", advice));
}

std::string announce_active_environment() {
  const ActiveEnvironment active =
      find_active_environment({.virtual_env = platform::environment_variable("VIRTUAL_ENV"),
                               .conda_prefix = platform::environment_variable("CONDA_PREFIX"),
                               .program = platform::program_path()});
  tell_user(fmt::format("no PATH was given, so this is about {}, {}", active.description, active.path));
  return active.path;
}

}  // namespace dllscope::cli
