#pragma once

#include <string>
#include <vector>

#include "analyzer/cli/options.hpp"
#include "analyzer/api/session.hpp"
#include "gate/gate.hpp"
#include "gate/snapshot.hpp"
#include "gate/policy.hpp"

namespace dllscope::cli {

/// What `check` and `diff` run with: the configuration, overridden by the flags.
struct Settings {
  /// The options, with what the configuration adds to them.
  Options options;
  rules::Policy policy;
  /// The file that was read. Empty if there is none.
  std::string configuration;
};

/// Looks for the configuration from the working folder upwards. Throws UsageError.
Settings load_settings(const Options& options);

/// Throws UsageError.
std::vector<Snapshot> read_saved_report(const std::string& path);

/// The facts with which no rule is skipped.
inline Needs all_rules_need() { return {.duplicates = true, .reach = true, .digests = true, .rules = true}; }

ExitStatus exit_status(const Gate& gate);

}  // namespace dllscope::cli
