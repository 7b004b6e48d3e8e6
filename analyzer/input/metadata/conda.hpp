#pragma once

#include <optional>
#include <string>

#include "analyzer/input/metadata/distribution.hpp"

namespace dllscope::input {

struct CondaRecord {
  Manifest manifest;
  /// Empty for a package that is not built for Windows alone.
  std::optional<Machine> machine;
};

/// Reads one conda-meta/NAME-VERSION-BUILD.json.
CondaRecord read_conda_record(const Part& part, const std::string& path);

}  // namespace dllscope::input
