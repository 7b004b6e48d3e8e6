#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "analyzer/pe/code/call_graph.hpp"

namespace dllscope::pe {

/// The text that each global variable is given, by the variable's address. Only texts that an import could use.
using StringVariables = std::unordered_map<std::uint32_t, std::string>;

/// Whether the function is where Cython turns its string table into Python strings.
bool creates_cython_strings(const CallGraph::Function& function);

/// Reads the string table of the binary that `code` belongs to. Empty if it has none. Throws ReadError.
StringVariables read_cython_strings(const CallGraph& graph, const Code& code);

}  // namespace dllscope::pe
