#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/finding.hpp"
#include "analyzer/model/report.hpp"
#include "analyzer/model/runtime.hpp"

namespace dllscope::rules {

struct Results {
  /// Worst first.
  std::vector<Finding> findings;
  /// IDs of the rules that need facts which the analysis lacks.
  std::vector<std::string> skipped;
  /// Sorted.
  std::vector<Runtime> runtimes;
};

/// What `import <module>` loads in a fresh interpreter, with any source that is to run after it.
using ImportModule = std::function<Load(std::string_view module, std::string_view then)>;

/// The loads need their chains. With `import_module`, an extension that no statement maps, and that seems not to find
/// a DLL, is imported for itself before it is blamed.
Results run_rules(const Examination& analysis, const loader::Catalog& catalog, const ImportModule& import_module = {});

}  // namespace dllscope::rules
