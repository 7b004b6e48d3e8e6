#pragma once

#include <vector>

#include "analyzer/model/load.hpp"

namespace dllscope::graph {

/// The load with each node's `reached_by` filled in: the last edge of the shortest of its most certain chains.
Load with_chains(Load load);

}  // namespace dllscope::graph
