#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace dllscope::rules {

/// In the order of the reference page, which is also the order of findings of equal severity.
std::span<const Rule* const> all_rules();
std::vector<RuleInfo> rule_descriptions();

/// The rule's position in the table. Throws UsageError, with the nearest ID, if there is none.
std::size_t rule_position(std::string_view id);

/// Gives the finding the rule's ID, and the rule's symptom and fix unless it has its own.
Finding filed_under(const Rule& rule, Finding finding);
/// Open findings first, worst first, then in the table's order. Keeps the order within a rule.
void sort_findings(Findings& findings);

}  // namespace dllscope::rules
