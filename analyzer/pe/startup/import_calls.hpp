#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/pe/code/call_graph.hpp"

namespace dllscope::pe {

/// One call that makes Python import a module.
struct ImportCall {
  /// The binary that makes it.
  const Code* code = nullptr;
  /// The address of a C string, or a global variable that holds a Python string.
  Traced name;
  /// Known if the name has no NUL at its end.
  Traced length;
  Traced level{Traced::integer, 0};
  /// The name goes on to an attribute of the module.
  bool capsule = false;
  /// Global variables that were handed on just before the call: perhaps the names of a `from ... import`.
  std::vector<std::uint32_t> variables;
};

/// In the order in which they would run. Throws ReadError.
std::vector<ImportCall> find_import_calls(const CallGraph& graph);

}  // namespace dllscope::pe
