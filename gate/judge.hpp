#pragma once

#include <span>

#include "gate/diff.hpp"
#include "gate/gate.hpp"
#include "analyzer/model/report.hpp"
#include "gate/snapshot.hpp"
#include "gate/policy.hpp"

namespace dllscope::rules {

/// Adds the gate's own findings to the report, and applies the policy and the baseline to all. `snapshots` are of the
/// report's environments, and may be empty if there is only one and no baseline.
Gate judge(Report& report, const Policy& policy, std::span<const Snapshot> snapshots,
           std::span<const Snapshot> baseline);

/// Compares each later environment with its counterpart. Only new findings count for the gate.
Diff judge_changes(std::span<const Snapshot> earlier, std::span<const Snapshot> later, const Policy& policy);

}  // namespace dllscope::rules
