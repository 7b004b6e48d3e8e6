#pragma once

#include <vector>

#include "analyzer/model/binary.hpp"
#include "analyzer/model/runtime.hpp"

namespace dllscope::rules {

/// From the import tables, and from the markers where they were read. Sorted.
std::vector<Runtime> find_runtimes(const Inventory& inventory, const Binaries& binaries);

}  // namespace dllscope::rules
