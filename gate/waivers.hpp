#pragma once

#include <set>
#include <span>
#include <string>

#include "gate/policy.hpp"
#include "rules/rule.hpp"

namespace dllscope::gate {

/// Budgets stand by themselves: neither a selection of rules nor a baseline lifts them.
bool is_budget(std::string_view rule);

bool is_enabled(std::string_view rule, const Policy& policy);

/// Applies a policy's choice of rules, severities and waivers to many lists of findings, and remembers which waivers
/// were of use.
class Sieve {
 public:
  explicit Sieve(const Policy& policy) : policy_(&policy) {}

  /// `tags` are those of the wheels that have the findings.
  rules::Findings apply(rules::Findings findings, std::span<const std::string> tags);

  [[nodiscard]] rules::Findings unused_waivers() const;

 private:
  const Waiver* waiver_for(const Finding& finding, std::string_view path, std::span<const std::string> tags);
  void waive(Finding& finding, std::span<const std::string> tags);

  const Policy* policy_;
  std::set<const Waiver*> used_;
};

}  // namespace dllscope::gate
