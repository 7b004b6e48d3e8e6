#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/facts.hpp"
#include "analyzer/model/finding.hpp"

namespace dllscope::rules {

class Evidence;
using Findings = std::vector<Finding>;

struct Rule {
  RuleInfo info;
  /// Gives its findings with the most telling first. Null for `import-fails`, which runs last, and for the gate's own.
  Findings (*check)(const Evidence&) = nullptr;
  /// Without these, the rule is skipped.
  Facts needs;
  /// Many files of one distribution with the same subject have one cause, and become one finding.
  bool merges = false;
};

}  // namespace dllscope::rules
