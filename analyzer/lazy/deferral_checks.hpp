#pragma once

#include "analyzer/lazy/candidate.hpp"
#include "analyzer/lazy/load_graph.hpp"
#include "analyzer/lazy/name_uses.hpp"
#include "analyzer/model/binary.hpp"

namespace dllscope::lazy {

/// A candidate that changes Python code, once its cut is known.
struct Deferral {
  Candidate candidate;
  /// The module or image that it is meant to keep from loading.
  NodeId target = statement_node;
  Survivors survivors;
};

/// Adds its blockers and hazards, and the advice.
void check_deferral(Deferral& deferral, const LoadGraph& graph, const NameUses& uses, const Binaries& binaries);

}  // namespace dllscope::lazy
