#pragma once

#include <string_view>
#include <vector>

#include "analyzer/model/report.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::reports {

/// Reads the document of `scan`, `lazy` or `check`. It has at least one environment. Throws ReadError.
std::vector<Snapshot> read_snapshots(std::string_view json);

/// By way of its document, so that a fresh report and a saved one compare alike.
std::vector<Snapshot> snapshots_of(const Report& report);

}  // namespace dllscope::reports
