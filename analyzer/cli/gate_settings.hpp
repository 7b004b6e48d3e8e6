#pragma once

#include <string>
#include <vector>

#include "analyzer/cli/options.hpp"
#include "analyzer/cli/verbs.hpp"
#include "gate/gate.hpp"
#include "gate/policy.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::cli {

/// What `check` and `diff` run with: the configuration, overridden by the flags.
struct Settings {
  api::Request request;
  std::optional<std::string> baseline;
  gate::Policy policy;
  /// The file that was read. Empty if there is none.
  std::string configuration;
};

/// Looks for the configuration from the working folder upwards. Throws UsageError.
Settings load_settings(const Options& options);

/// Throws UsageError.
std::vector<Snapshot> read_saved_report(const std::string& path);

}  // namespace dllscope::cli
