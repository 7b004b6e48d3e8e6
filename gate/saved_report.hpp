#pragma once

#include <string_view>
#include <vector>

#include "analyzer/model/report.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::gate {

/// Reads the document of `scan`, `lazy` or `check`. It has at least one environment. Throws ReadError.
std::vector<Snapshot> read_snapshots(std::string_view json);

}  // namespace dllscope::gate
