#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace dllscope::rules {

/// The rules that judge one environment, in the order of the reference page. The gate has a few more.
std::span<const Rule* const> all_rules();

/// Gives the finding the rule's ID, and the rule's symptom and fix unless it has its own.
Finding filed_under(const Rule& rule, Finding finding);
/// Open findings first, and worst first. Then come rules with a finding that an import leads to, then those that find
/// the most waste, then the rest in the table's order. Keeps the order within a rule.
void sort_findings(Findings& findings, std::span<const Rule* const> table);

}  // namespace dllscope::rules
