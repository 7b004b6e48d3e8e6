#pragma once

#include <span>
#include <vector>

#include "analyzer/input/environment.hpp"
#include "analyzer/model/startup.hpp"
#include "analyzer/pe/code/call_graph.hpp"

namespace dllscope::pe {

/// The DLLs of the folders that a binary lists and loads from. `starts` are the calls of its start-up code. Throws
/// ReadError.
std::vector<StartupLoad> find_plug_ins(const input::Environment& environment, const Image& image,
                                       std::span<const CallGraph> starts);

}  // namespace dllscope::pe
