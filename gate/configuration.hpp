#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/target.hpp"
#include "gate/policy.hpp"

namespace dllscope::gate {

/// What a dllscope.toml, or the [tool.dllscope] table of a pyproject.toml, says.
struct Configuration {
  std::string path;
  Policy policy;
  std::vector<std::string> imports;
  std::vector<std::string> assumed_dlls;
  std::optional<WindowsVersion> oldest_windows;
  // Host paths. The file gives them relative to its own folder.
  std::vector<std::string> supporting_paths;
  std::optional<std::string> baseline;
};

/// Empty for a pyproject.toml without our table. Throws UsageError, which names the line.
std::optional<Configuration> read_configuration(std::string_view text, const std::string& path);

}  // namespace dllscope::gate
