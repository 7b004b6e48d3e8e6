#include "rules/table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "gate/gate_rules.hpp"

namespace dllscope::rules {

// Each is defined in the file of its name.
extern const Rule missing_dll, unsearched_dll, missing_symbol, needs_redistributable, debug_runtime, old_cxx_runtime,
    openmp_split, openmp_conflict, unused_openmp, mkl_sequential, dll_name_clash, wrong_machine, wrong_python,
    optional_windows_component, newer_windows, incomplete_family, writable_sections, duplicate_binary, build_leftover,
    unstripped_binary, upload_limit, long_path, file_conflict, record_mismatch, unreferenced_dll;

std::span<const Rule* const> all_rules() {
  static constexpr std::array table{
      &missing_dll,       &unsearched_dll,
      &missing_symbol,    &needs_redistributable,
      &debug_runtime,     &old_cxx_runtime,
      &openmp_split,      &openmp_conflict,
      &unused_openmp,     &mkl_sequential,
      &dll_name_clash,    &wrong_machine,
      &wrong_python,      &optional_windows_component,
      &newer_windows,     &incomplete_family,
      &writable_sections, &duplicate_binary,
      &build_leftover,    &unstripped_binary,
      &upload_limit,      &long_path,
      &file_conflict,     &record_mismatch,
      &unreferenced_dll,  &over_budget,
      &forbidden_load,    &wheels_disagree,
      &unused_setting,
  };
  return table;
}

std::vector<RuleInfo> rule_descriptions() {
  std::vector<RuleInfo> descriptions;
  for (const Rule* rule : all_rules()) descriptions.push_back(rule->info);
  return descriptions;
}

std::size_t rule_position(std::string_view id) {
  const std::span<const Rule* const> rules = all_rules();
  const auto found = std::ranges::find(rules, id, [](const Rule* rule) { return rule->info.id; });
  if (found != rules.end()) return found - rules.begin();
  std::vector<std::string> ids;
  for (const Rule* rule : rules) ids.emplace_back(rule->info.id);
  const std::optional<std::string> nearest = nearest_name(id, ids);
  throw UsageError(nearest ? fmt::format("'{}' is no rule. Did you mean '{}'?", id, *nearest)
                           : fmt::format("'{}' is no rule. `dllscope rules` lists them.", id));
}

Finding filed_under(const Rule& rule, Finding finding) {
  finding.rule = rule.info.id;
  if (finding.symptom.empty()) finding.symptom = rule.info.symptom;
  if (finding.fix.empty()) finding.fix = rule.info.fix;
  return finding;
}

void sort_findings(Findings& findings) {
  // A rule's findings of one severity stay together, so it is their groups that are ranked.
  struct Rank {
    bool is_off_path = true;
    std::uint64_t size = 0;
  };
  std::map<std::tuple<Standing, Severity, std::string>, Rank> ranks;
  for (const Finding& finding : findings) {
    Rank& rank = ranks[{finding.standing, finding.severity, finding.rule}];
    rank.is_off_path = rank.is_off_path && (finding.chain.empty() || finding.wasted > 0);
    rank.size += finding.wasted;
  }
  std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
    const Rank& rank = ranks.at({finding.standing, finding.severity, finding.rule});
    return std::tuple(finding.standing, finding.severity, rank.is_off_path, ~rank.size, rule_position(finding.rule));
  });
}

}  // namespace dllscope::rules
