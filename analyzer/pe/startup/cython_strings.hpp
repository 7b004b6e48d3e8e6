#pragma once

#include "analyzer/pe/code/call_graph.hpp"
#include "analyzer/pe/startup/cython_tables.hpp"

namespace dllscope::pe {

/// Whether the function is where Cython turns its string table into Python strings.
bool creates_cython_strings(const CallGraph::Function& function);

/// Reads the string table of the binary that `code` belongs to. Empty if it has none. Throws ReadError.
StringVariables read_cython_strings(const CallGraph& graph, const Code& code);

}  // namespace dllscope::pe
