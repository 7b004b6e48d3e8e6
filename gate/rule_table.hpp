#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "rules/rule.hpp"

namespace dllscope::gate {

/// The rules about one environment, and then the gate's own.
std::span<const rules::Rule* const> known_rules();
std::vector<RuleInfo> rule_descriptions();

/// Throws UsageError, with the nearest ID, if there is none.
const RuleInfo& rule_named(std::string_view id);

}  // namespace dllscope::gate
