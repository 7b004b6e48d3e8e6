#include "rules/run_rules.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "rules/checks/import_fails.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/table.hpp"

namespace dllscope::rules {
namespace {

/// Up to this many files with one cause are worth a finding each.
constexpr std::size_t most_separate = 4;

/// The names of the distributions that only resolve imports, and the paths of such files that have no owner.
StringSet unjudged_names(const Inventory& inventory) {
  StringSet names;
  for (const Distribution& distribution : inventory.distributions) {
    if (distribution.supporting) names.insert(distribution.name);
  }
  for (const File& file : inventory.files) {
    if (file.supporting && !file.is_view && file.distribution == no_distribution) names.insert(file.path);
  }
  return names;
}

/// Drops repeats too, as two statements may meet the same fault.
void drop_unwanted(Findings& findings, const StringSet& unjudged) {
  std::ranges::stable_sort(findings, {},
                           [](const Finding& finding) { return std::pair(finding.severity, finding.chain.empty()); });
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(findings, [&](const Finding& finding) {
    return unjudged.contains(finding.distribution.empty() ? finding.path : finding.distribution) ||
           !seen.emplace(finding.path, finding.subject).second;
  });
}

Findings merged(Findings findings) {
  struct Cause {
    std::size_t files = 0;
    std::optional<std::size_t> position;
  };
  const auto key = [](const Finding& finding) {
    return std::tuple(finding.distribution, finding.severity, finding.subject);
  };
  std::map<std::tuple<std::string, Severity, std::string>, Cause> causes;
  for (const Finding& finding : findings) ++causes[key(finding)].files;

  Findings result;
  for (Finding& finding : findings) {
    Cause& cause = causes[key(finding)];
    if (cause.position && cause.files > most_separate && !finding.subject.empty()) {
      result[*cause.position].other_paths.push_back(std::move(finding.path));
    } else {
      cause.position = result.size();
      result.push_back(std::move(finding));
    }
  }
  return result;
}

}  // namespace

Results run_rules(const Examination& analysis, const loader::Catalog& catalog, const ImportModule& import_module) {
  const Evidence evidence(analysis, catalog, import_module);
  const StringSet unjudged = unjudged_names(evidence.inventory);
  Results results{.runtimes = evidence.runtimes};
  for (const Rule* rule : all_rules()) {
    if (!analysis.facts.has_all(rule->needs)) {
      results.skipped.emplace_back(rule->info.id);
      continue;
    }
    if (rule == &import_fails) continue;
    Findings findings = rule->check(evidence);
    drop_unwanted(findings, unjudged);
    if (rule->merges) findings = merged(std::move(findings));
    for (Finding& finding : findings) results.findings.push_back(filed_under(*rule, std::move(finding)));
  }
  for (Finding& finding : unexplained_failures(evidence, results.findings)) {
    results.findings.push_back(filed_under(import_fails, std::move(finding)));
  }
  sort_findings(results.findings, all_rules());
  return results;
}

}  // namespace dllscope::rules
