#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace dllscope::rules {

/// In the order of the reference page.
std::span<const Rule* const> all_rules();
std::vector<RuleInfo> rule_descriptions();

/// The rule's position in the table. Throws UsageError, with the nearest ID, if there is none.
std::size_t rule_position(std::string_view id);

/// Gives the finding the rule's ID, and the rule's symptom and fix unless it has its own.
Finding filed_under(const Rule& rule, Finding finding);
/// Open findings first, and worst first. Then come rules with a finding that an import leads to, then those that find
/// the most waste, then the rest in the table's order. Keeps the order within a rule.
void sort_findings(Findings& findings);

}  // namespace dllscope::rules
