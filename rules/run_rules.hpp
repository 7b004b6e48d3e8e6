#pragma once

#include <string>
#include <vector>

#include "analyzer/loader/catalog.hpp"
#include "analyzer/model/finding.hpp"
#include "analyzer/model/report.hpp"

namespace dllscope::rules {

struct Verdict {
  /// Worst first.
  std::vector<Finding> findings;
  /// IDs of the rules that need facts which the analysis lacks.
  std::vector<std::string> skipped;
};

Verdict run_rules(const Analysis& analysis, const loader::Catalog& catalog);

}  // namespace dllscope::rules
