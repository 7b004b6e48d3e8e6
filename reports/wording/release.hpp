#pragma once

#include <vector>

#include "analyzer/model/report.hpp"
#include "gate/gate.hpp"
#include "reports/wording/diff_tables.hpp"

// The wheels of a release mostly share their faults, so they are reported as one thing.
namespace dllscope::reports {

/// Whether the report is of several environments, all made of wheels.
bool is_release(const Report& report);

/// A row for each environment, with its verdict.
ChangeTable wheel_table(const Report& report, const Gate& gate);

/// Each finding once, sorted. Its message ends with the wheels that have it.
std::vector<Finding> release_findings(const Report& report);

}  // namespace dllscope::reports
