#pragma once

#include <string>
#include <vector>

#include "analyzer/model/inventory.hpp"
#include "analyzer/model/load.hpp"
#include "analyzer/model/report.hpp"

// Compares the loads of one statement, without and with some edits.
namespace dllscope::graph {

/// The counted images of `load` that `other` lacks, in load order.
std::vector<FileId> files_only_in(const Load& load, const Load& other);

/// One sentence for each use of a deferred name and each failure that `before` does not have, fatal ones first.
std::vector<std::string> new_faults(const Load& before, const Load& after, const Inventory& inventory);

/// The same for a load of an analysis with what-if edits, with what would break only later: links that cannot be
/// delayed, and DLLs that are no longer found at first use.
std::vector<std::string> what_would_break(const Analysis& analysis, std::size_t load);

}  // namespace dllscope::graph
