#pragma once

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/load.hpp"

namespace dllscope::graph {

/// The load with each image's retained sizes filled in, from the dominator trees of its two views.
Load with_retained_sizes(Load load, const Inventory& inventory);

}  // namespace dllscope::graph
