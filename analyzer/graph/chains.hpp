#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/load.hpp"

namespace dllscope::graph {

/// The load with each node's `reached_by` filled in: the last edge of the shortest of its most certain chains.
Load with_chains(Load load);

/// By node: the number of edges in that chain.
std::vector<std::uint32_t> chain_lengths(const Load& load);

}  // namespace dllscope::graph
