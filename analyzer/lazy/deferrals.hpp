#pragma once

#include <optional>

#include "analyzer/lazy/candidate.hpp"
#include "analyzer/lazy/load_graph.hpp"
#include "analyzer/lazy/name_uses.hpp"
#include "analyzer/model/binary.hpp"

namespace dllscope::lazy {

/// The changes to Python code that keep a module or an image from loading: imports and ctypes loads to defer, and DLLs
/// to drop from a preload loop. Empty if the statement itself asks for it, or if too many places do.
std::optional<Candidate> defer(const LoadGraph& graph, const NameUses& uses, const Binaries& binaries, NodeId target);

}  // namespace dllscope::lazy
