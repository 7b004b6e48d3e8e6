#pragma once

// The one door for clients. The library reads no terminal, variable or configuration file. All of these throw
// UsageError for a request that cannot be met; a file that cannot be read is a diagnostic of the result.

#include <optional>
#include <span>

#include "analyzer/api/request.hpp"
#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/gate.hpp"
#include "gate/policy.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::api {

/// Opens the paths, and analyses each environment that they form. To ask more of one, use a Session.
Report analyze(const Request& request, const OnProgress& on_progress = {});

/// The facts with which no rule is skipped.
Facts facts_for_all_rules();

/// The name under which reports list the library that `typed` means, if dllscope has a row for it.
std::optional<std::string> known_library_name(std::string_view typed);

struct Checked {
  /// Its findings are those that the policy lets stand, with the gate's own.
  Report report;
  Gate gate;
};

/// Runs every rule, and judges the findings. Those that the baseline has too fail nothing.
Checked check(Request request, const gate::Policy& policy, std::span<const Snapshot> baseline = {},
              const OnProgress& on_progress = {});

/// Compares each later environment with its counterpart. Only new findings count for the gate.
Diff diff(std::span<const Snapshot> earlier, std::span<const Snapshot> later, const gate::Policy& policy);

}  // namespace dllscope::api
