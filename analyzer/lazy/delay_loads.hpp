#pragma once

#include <optional>

#include "analyzer/lazy/candidate.hpp"
#include "analyzer/lazy/load_graph.hpp"
#include "analyzer/lazy/make_plan.hpp"
#include "analyzer/loader/catalog.hpp"

namespace dllscope::lazy {

/// Linking every importer of an image with /DELAYLOAD. Empty if nothing links it, or if that frees nothing. At
/// Depth::measure it reads the importers' start-up code.
std::optional<Candidate> delay_load(const LoadGraph& graph, const loader::Catalog& catalog, const Edits& edits,
                                    NodeId library, Depth depth);

}  // namespace dllscope::lazy
