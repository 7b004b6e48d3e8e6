#include "gate/rule_table.hpp"

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "gate/gate_rules.hpp"

namespace dllscope::gate {

std::span<const Rule* const> known_rules() {
  static const std::vector<const Rule*> table = [] {
    std::vector<const Rule*> all(rules::all_rules().begin(), rules::all_rules().end());
    all.insert(all.end(), {&over_budget, &forbidden_load, &forbidden_library, &wheels_disagree, &lost_binary,
                           &lost_wheel, &unused_setting});
    return all;
  }();
  return table;
}

std::vector<RuleInfo> rule_descriptions() {
  std::vector<RuleInfo> descriptions;
  for (const Rule* rule : known_rules()) descriptions.push_back(rule->info);
  return descriptions;
}

const RuleInfo& rule_named(std::string_view id) {
  std::vector<std::string> ids;
  for (const Rule* rule : known_rules()) {
    if (rule->info.id == id) return rule->info;
    ids.emplace_back(rule->info.id);
  }
  const std::optional<std::string> nearest = nearest_name(id, ids);
  throw UsageError(nearest ? fmt::format("'{}' is no rule. Did you mean '{}'?", id, *nearest)
                           : fmt::format("'{}' is no rule. `dllscope rules` lists them.", id));
}

}  // namespace dllscope::gate
