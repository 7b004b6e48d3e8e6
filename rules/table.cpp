#include "rules/table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/text.hpp"
#include "rules/checks/import_fails.hpp"

namespace dllscope::rules {

// Each is defined in the file of its name.
extern const Rule missing_dll, unsearched_dll, missing_symbol, needs_redistributable, debug_runtime, old_cxx_runtime,
    openmp_split, openmp_conflict, unused_openmp, mkl_sequential, dll_name_clash, wrong_machine, wrong_python,
    optional_windows_component, newer_windows, incomplete_family, writable_sections, duplicate_binary, build_leftover,
    unstripped_binary, upload_limit, long_path, file_conflict, record_mismatch, unreferenced_dll, cpu_baseline,
    missing_entry_point, newer_python, stray_build, reserved_name;

std::span<const Rule* const> all_rules() {
  static constexpr std::array table{
      &import_fails,
      &missing_dll,
      &unsearched_dll,
      &missing_symbol,
      &missing_entry_point,
      &needs_redistributable,
      &debug_runtime,
      &old_cxx_runtime,
      &openmp_split,
      &openmp_conflict,
      &unused_openmp,
      &mkl_sequential,
      &dll_name_clash,
      &wrong_machine,
      &wrong_python,
      &newer_python,
      &optional_windows_component,
      &newer_windows,
      &cpu_baseline,
      &incomplete_family,
      &writable_sections,
      &duplicate_binary,
      &build_leftover,
      &stray_build,
      &unstripped_binary,
      &upload_limit,
      &long_path,
      &reserved_name,
      &file_conflict,
      &record_mismatch,
      &unreferenced_dll,
  };
  return table;
}

Finding filed_under(const Rule& rule, Finding finding) {
  finding.rule = rule.info.id;
  if (finding.symptom.empty()) finding.symptom = rule.info.symptom;
  if (finding.fix.empty()) finding.fix = rule.info.fix;
  return finding;
}

void sort_findings(Findings& findings, std::span<const Rule* const> table) {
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
    const auto rule = std::ranges::find(table, finding.rule, [](const Rule* entry) { return entry->info.id; });
    return std::tuple(finding.standing, finding.severity, rank.is_off_path, ~rank.size, rule - table.begin());
  });
}

}  // namespace dllscope::rules
