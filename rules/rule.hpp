#pragma once

#include <cstdint>
#include <vector>

#include "analyzer/model/finding.hpp"

namespace dllscope::rules {

class Evidence;
using Findings = std::vector<Finding>;

/// What a rule needs beyond the tables and the loads. Without it, the rule is skipped.
enum class Needs : std::uint8_t { tables, markers, survey, hashes };

struct Rule {
  RuleInfo info;
  /// Gives its findings with the most telling first. Null for those that the gate itself reports.
  Findings (*check)(const Evidence&) = nullptr;
  Needs needs = Needs::tables;
  /// Many files of one distribution with the same subject have one cause, and become one finding.
  bool merges = false;
};

}  // namespace dllscope::rules
