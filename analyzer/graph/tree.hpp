#pragma once

#include <cstddef>
#include <optional>

#include "analyzer/model/answers.hpp"
#include "analyzer/model/inventory.hpp"
#include "analyzer/model/load.hpp"

namespace dllscope::graph {

struct TreeRequest {
  std::optional<std::size_t> depth;
  /// Lists under each binary what needs it.
  bool reverse = false;
  bool links_only = false;
  /// Also the DLLs that Windows, Python and the redistributable supply.
  bool system_dlls = false;
};

/// The roots are the binaries that Python imports or loads. Siblings stand in order of retained size.
Tree make_tree(const Load& load, const Inventory& inventory, const TreeRequest& request);

}  // namespace dllscope::graph
