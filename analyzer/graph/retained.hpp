#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/load.hpp"

namespace dllscope::graph {

/// Whether the edge is part of what the load counts: neither it nor its target is merely possible.
bool is_counted(const Load& load, const Edge& edge);

/// By node: the size on disk of an image, else 0.
std::vector<std::uint64_t> own_sizes(const Load& load, const Inventory& inventory);

/// By node, modules too: what it retains as loaded today.
std::vector<std::uint64_t> retained_sizes(const Load& load, const Inventory& inventory);

/// The load with each image's retained sizes filled in, from the dominator trees of its two views. An image that only
/// a preload loop brings in retains nothing in the links-only view.
Load with_retained_sizes(Load load, const Inventory& inventory);

}  // namespace dllscope::graph
