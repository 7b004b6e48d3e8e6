#include "gate/judge.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/path_pattern.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "gate/compare.hpp"
#include "gate/gate_rules.hpp"
#include "gate/rule_table.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {
namespace {

void append(Findings& findings, Findings more) { std::ranges::move(more, std::back_inserter(findings)); }

/// Budgets stand by themselves: neither a selection of rules nor a baseline lifts them.
bool is_budget(std::string_view rule) { return rule == over_budget.info.id || rule == forbidden_load.info.id; }

bool is_enabled(std::string_view rule, const Policy& policy) {
  const bool is_selected = policy.select.empty() || is_budget(rule) || std::ranges::count(policy.select, rule) > 0;
  return is_selected && std::ranges::count(policy.ignore, rule) == 0;
}

/// Applies one policy to many lists of findings, and remembers which waivers were of use.
class Judge {
 public:
  explicit Judge(const Policy& policy) : policy_(&policy) {}

  Findings apply(Findings findings) {
    std::erase_if(findings, [this](const Finding& finding) { return !is_enabled(finding.rule, *policy_); });
    for (Finding& finding : findings) {
      const auto chosen = policy_->severities.find(finding.rule);
      if (chosen != policy_->severities.end()) finding.severity = chosen->second;
      waive(finding);
    }
    return findings;
  }

  [[nodiscard]] Findings unused_waivers() const {
    Findings findings;
    for (const Waiver& waiver : policy_->waivers) {
      if (used_.contains(&waiver) || !is_enabled(waiver.rule, *policy_)) continue;
      findings.push_back(unused(waiver.source, fmt::format("waiver of {} for {}", waiver.rule, waiver.path),
                                "there is no such finding"));
    }
    return findings;
  }

 private:
  const Waiver* waiver_for(std::string_view rule, std::string_view path) {
    const Waiver* first = nullptr;
    for (const Waiver& waiver : policy_->waivers) {
      if (waiver.rule != rule || !PathPattern(waiver.path).covers(path)) continue;
      used_.insert(&waiver);
      if (first == nullptr) first = &waiver;
    }
    return first;
  }

  /// A finding on several files stays open as long as one of them has no waiver.
  void waive(Finding& finding) {
    const Waiver* waiver = waiver_for(finding.rule, finding.path);
    std::vector<std::string> open = finding.other_paths;
    std::erase_if(open, [&](const std::string& path) { return waiver_for(finding.rule, path) != nullptr; });
    const bool is_waived = waiver != nullptr && open.empty();
    finding.standing = is_waived ? Standing::waived : Standing::open;
    finding.waiver_reason = is_waived ? waiver->reason : "";
    if (!is_waived) finding.other_paths = std::move(open);
  }

  const Policy* policy_;
  std::set<const Waiver*> used_;
};

/// The worst severity that each identity has among the findings.
StringMap<Severity> severities_by_identity(const Findings& findings) {
  StringMap<Severity> known;
  for (const Finding& finding : findings) {
    for (std::string& identity : identities(finding)) {
      Severity& worst = known.try_emplace(std::move(identity), finding.severity).first->second;
      worst = std::min(worst, finding.severity);
    }
  }
  return known;
}

/// A finding that has become more severe, or has spread to another file, is new.
void mark_known(Findings& findings, const Findings& earlier) {
  const StringMap<Severity> known = severities_by_identity(earlier);
  for (Finding& finding : findings) {
    const bool is_known = std::ranges::all_of(identities(finding), [&](const std::string& identity) {
      const auto found = known.find(identity);
      return found != known.end() && found->second <= finding.severity;
    });
    if (is_known && finding.standing == Standing::open && !is_budget(finding.rule))
      finding.standing = Standing::in_baseline;
  }
}

Findings unused_budgets(const Report& report, const Policy& policy, bool has_baseline) {
  bool has_wheel = false;
  std::vector<const Load*> loads;
  for (const Analysis& analysis : report.environments) {
    for (const Distribution& distribution : analysis.inventory->distributions) {
      has_wheel = has_wheel || (distribution.wheel && !distribution.supporting);
    }
    for (const Load& load : analysis.loads) loads.push_back(&load);
  }
  Findings findings;
  if (policy.download_size && !has_wheel)
    findings.push_back(unused(policy.download_size->source, "download budget", "no wheel was given"));
  if (policy.growth && !has_baseline)
    findings.push_back(unused(policy.growth->source, "limit of growth", "no baseline was given"));
  for (const ImportBudget* budget : import_budgets_of(policy)) {
    if (!budget->size && !budget->files && budget->must_not_load.empty()) continue;
    if (std::ranges::any_of(loads, [budget](const Load* load) { return applies_to(*budget, *load); })) continue;
    findings.push_back(unused(budget->source,
                              fmt::format("budget for {}", budget->modules.empty() ? "imports" : budget->modules),
                              "no such import was analysed"));
  }
  return findings;
}

/// Those that both sides could have: of rules that the other side ran, and that need no policy.
Findings comparable_findings(const Snapshot& side, const Snapshot& other_side) {
  Findings findings = side.findings;
  std::erase_if(findings, [&](const Finding& finding) {
    const auto is_its_rule = [&](const Rule* rule) { return rule->info.id == finding.rule; };
    return std::ranges::none_of(rules::all_rules(), is_its_rule) ||
           std::ranges::count(other_side.skipped_rules, finding.rule) > 0;
  });
  return findings;
}

Findings fixed_since(Findings earlier, const Findings& later) {
  const StringMap<Severity> remaining = severities_by_identity(later);
  std::erase_if(earlier, [&](const Finding& finding) {
    return std::ranges::any_of(identities(finding),
                               [&](const std::string& identity) { return remaining.contains(identity); });
  });
  return earlier;
}

}  // namespace

Gate judge(Report& report, const Policy& policy, std::span<const Snapshot> baseline) {
  const bool compares = !baseline.empty() || report.environments.size() > 1;
  const std::vector<Snapshot> snapshots = compares ? snapshots_of(report) : std::vector<Snapshot>{};
  Judge judge(policy);
  Gate gate{.fail_on = policy.fail_on, .complete = report.complete()};
  for (std::size_t at = 0; at < report.environments.size(); ++at) {
    Analysis& analysis = report.environments[at];
    const Snapshot* before = baseline.empty() ? nullptr : &counterpart(snapshots[at], baseline);
    Findings& findings = analysis.findings;
    append(findings, check_sizes(analysis, policy));
    append(findings, check_forbidden_loads(analysis, policy));
    if (!snapshots.empty()) append(findings, check_agreement(snapshots[at], snapshots));
    if (before != nullptr && policy.growth)
      append(findings, check_growth(compare(*before, snapshots[at]), *policy.growth));
    findings = judge.apply(std::move(findings));
    // Only the last environment knows which settings were of no use, and only if all could be read.
    if (at + 1 == report.environments.size() && gate.complete) {
      append(findings, judge.apply(unused_budgets(report, policy, !baseline.empty())));
      append(findings, judge.apply(judge.unused_waivers()));
    }
    if (before != nullptr) mark_known(findings, Judge(policy).apply(before->findings));
    rules::sort_findings(findings, known_rules());
    gate.tally.add(findings);
  }
  return gate;
}

Diff judge_changes(std::span<const Snapshot> earlier, std::span<const Snapshot> later, const Policy& policy) {
  Judge judge(policy);
  Diff diff{.gate = {.fail_on = policy.fail_on}};
  std::set<const Snapshot*> compared;
  for (const Snapshot& after : later) {
    const Snapshot& before = counterpart(after, earlier);
    compared.insert(&before);
    Comparison& comparison = diff.environments.emplace_back(compare(before, after));
    const Findings old_findings = judge.apply(comparable_findings(before, after));
    Findings findings = comparable_findings(after, before);
    if (policy.growth) append(findings, check_growth(comparison, *policy.growth));
    findings = judge.apply(std::move(findings));
    mark_known(findings, old_findings);
    rules::sort_findings(findings, known_rules());
    diff.gate.tally.add(findings);
    diff.gate.complete = diff.gate.complete && comparison.diagnostics.empty();
    comparison.fixed_findings = fixed_since(old_findings, findings);
    std::erase_if(findings, [](const Finding& finding) { return finding.standing != Standing::open; });
    comparison.new_findings = std::move(findings);
  }
  for (const Snapshot& before : earlier) {
    if (compared.contains(&before)) continue;
    diff.notes.push_back(fmt::format("{} has no later counterpart{}.", before.name,
                                     before.diagnostics.empty() ? "" : ", and could not all be read"));
    diff.gate.complete = diff.gate.complete && before.diagnostics.empty();
  }
  return diff;
}

}  // namespace dllscope::gate
