#pragma once

#include <span>
#include <vector>

#include "gate/diff.hpp"
#include "gate/snapshot.hpp"

namespace dllscope::gate {

/// The earlier environment that is most like this one: in its distributions, then its machine, ABI and Python.
/// `earlier` must not be empty.
const Snapshot& counterpart(const Snapshot& snapshot, std::span<const Snapshot> earlier);

/// All but the findings, which depend on the policy. Nothing counts as gone from a side that could not all be read.
Comparison compare(const Snapshot& before, const Snapshot& after);

/// The DLLs that are imported and not shipped, apart from API sets and Python's own.
std::vector<OutsideChange> outside_dlls(const Snapshot& snapshot);

}  // namespace dllscope::gate
