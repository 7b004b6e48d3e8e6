#pragma once

#include <span>

#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/gate.hpp"
#include "gate/policy.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::gate {

/// Adds the gate's own findings to the report, and applies the policy and the baseline to all. `baseline` is
/// empty if there is none.
Gate judge(Report& report, const Policy& policy, std::span<const Snapshot> baseline);

/// Compares each later environment with its counterpart. Only new findings count for the gate.
Diff judge_changes(std::span<const Snapshot> earlier, std::span<const Snapshot> later, const Policy& policy);

}  // namespace dllscope::gate
