#include "gate/judge.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "gate/compare.hpp"
#include "gate/gate_rules.hpp"
#include "gate/matching.hpp"
#include "gate/rule_table.hpp"
#include "gate/waivers.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {
namespace {

void append(Findings& findings, Findings more) { std::ranges::move(more, std::back_inserter(findings)); }

Gate start_gate(const Policy& policy) {
  Gate gate{.fail_on = policy.fail_on};
  for (const Rule* rule : known_rules()) {
    if (!is_enabled(rule->info.id, policy)) gate.disabled_rules.emplace_back(rule->info.id);
  }
  return gate;
}

/// What an earlier release lost says nothing of what this one loses.
bool is_loss(const Finding& finding) {
  return finding.rule == lost_binary.info.id || finding.rule == lost_wheel.info.id;
}

/// Marks the findings that `before` had too, and returns those of `earlier` that are gone.
Findings mark_known(Findings& findings, Findings earlier, const Snapshot& before, const Snapshot& after) {
  const std::size_t reported = earlier.size();
  append(earlier, before.recorded_failures);
  const Matching matching = match_findings(earlier, findings, after.files);
  for (std::size_t at = 0; at < findings.size(); ++at) {
    Finding& finding = findings[at];
    if (matching.is_known[at] && finding.standing == Standing::open && !is_budget(finding.rule) && !is_loss(finding)) {
      finding.standing = Standing::in_baseline;
    }
  }
  Findings fixed;
  for (std::size_t at = 0; at < reported; ++at) {
    if (!matching.remains[at]) fixed.push_back(std::move(earlier[at]));
  }
  return fixed;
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

/// Growth and losses.
Findings check_changes(const Comparison& comparison, const Snapshot& before, const Snapshot& after,
                       const Policy& policy) {
  Findings findings = check_lost_binaries(comparison, before, after);
  if (policy.growth) append(findings, check_growth(comparison, *policy.growth));
  return findings;
}

}  // namespace

Gate judge(Report& report, const Policy& policy, std::span<const Snapshot> baseline) {
  const bool compares = !baseline.empty() || report.environments.size() > 1;
  const std::vector<Snapshot> snapshots = compares ? snapshots_of(report) : std::vector<Snapshot>{};
  Sieve sieve(policy);
  Gate gate = start_gate(policy);
  gate.complete = report.complete();
  for (std::size_t at = 0; at < report.environments.size(); ++at) {
    Analysis& analysis = report.environments[at];
    const std::vector<std::string> tags = analysis.inventory->wheel_tags();
    const Snapshot* before = baseline.empty() ? nullptr : &counterpart(snapshots[at], baseline);
    Findings& findings = analysis.findings;
    append(findings, check_sizes(analysis, policy));
    append(findings, check_forbidden_loads(analysis, policy));
    append(findings, check_libraries(analysis, policy));
    if (!snapshots.empty()) append(findings, check_agreement(snapshots[at], snapshots));
    if (before != nullptr) {
      append(findings, check_changes(compare(*before, snapshots[at]), *before, snapshots[at], policy));
      append(findings, check_lost_wheels(snapshots[at], baseline, snapshots));
    }
    findings = sieve.apply(std::move(findings), tags);
    // Only the last environment knows which settings were of no use, and only if all could be read.
    if (at + 1 == report.environments.size() && gate.complete) {
      append(findings, sieve.apply(unused_budgets(report, policy, !baseline.empty()), tags));
      append(findings, sieve.apply(sieve.unused_waivers(), tags));
    }
    if (before != nullptr) {
      mark_known(findings, Sieve(policy).apply(before->findings, before->tags), *before, snapshots[at]);
    }
    rules::sort_findings(findings, known_rules());
    gate.tally.add(findings);
  }
  return gate;
}

Diff judge_changes(std::span<const Snapshot> earlier, std::span<const Snapshot> later, const Policy& policy) {
  Sieve sieve(policy);
  Diff diff{.gate = start_gate(policy)};
  std::set<const Snapshot*> compared;
  for (const Snapshot& after : later) {
    const Snapshot& before = counterpart(after, earlier);
    compared.insert(&before);
    Comparison& comparison = diff.environments.emplace_back(compare(before, after));
    if (!comparison.libraries) {
      diff.notes.push_back(
          fmt::format("Libraries are not compared, since the report on {} was saved without --libraries.",
                      before.libraries ? after.name : before.name));
    }
    Findings findings = comparable_findings(after, before);
    append(findings, check_changes(comparison, before, after, policy));
    append(findings, check_lost_wheels(after, earlier, later));
    findings = sieve.apply(std::move(findings), after.tags);
    Findings fixed = mark_known(findings, sieve.apply(comparable_findings(before, after), before.tags), before, after);
    // A finding may hide in what could not be read.
    if (after.diagnostics.empty()) comparison.fixed_findings = std::move(fixed);
    rules::sort_findings(findings, known_rules());
    diff.gate.tally.add(findings);
    diff.gate.complete = diff.gate.complete && comparison.diagnostics.empty();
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
