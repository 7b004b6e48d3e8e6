#include <algorithm>

#include <fmt/format.h>

#include "gate/gate_rules.hpp"
#include "gate/library_limits.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {

namespace {

/// Whether any binary has such a name, or imports a DLL that has.
bool fits_some_dll(const std::string& pattern, const Analysis& analysis) {
  return std::ranges::any_of(*analysis.binaries, [&](const Binary& binary) {
    return names_dll(pattern, analysis.inventory->short_path(binary.file)) ||
           std::ranges::any_of(binary.imports, [&](const Import& import) { return names_dll(pattern, import.name); });
  });
}

void check_import_budget(Findings& findings, const ImportBudget& budget, const Report& report) {
  std::vector<const Load*> loads;
  for (const Analysis& analysis : report.environments) {
    for (const Load* load : loads_under(budget, analysis)) loads.push_back(load);
  }
  const std::string what = fmt::format("budget for {}", budget.modules.empty() ? "imports" : budget.modules);
  if (loads.empty()) return findings.push_back(unused(budget.source, what, "no such import was analysed"));

  // A limit of 0 asks for just that.
  const bool allows_some = (budget.size && budget.size->most > 0) || (budget.files && budget.files->most > 0);
  if (allows_some && std::ranges::all_of(loads, [](const Load* load) { return load->size == 0; })) {
    findings.push_back(unused(budget.source, what, fmt::format("{} maps no binary", loads.front()->statement)));
  }
  for (const std::string& pattern : budget.must_not_load) {
    const auto has_it = [&](const Analysis& analysis) { return fits_some_dll(pattern, analysis); };
    if (std::ranges::any_of(report.environments, has_it)) continue;
    // It may be there to keep a DLL from coming back, which is no reason to fail.
    findings.push_back(unused(budget.source, "pattern " + pattern, "no such binary is shipped or imported"));
    findings.back().severity = Severity::note;
  }
}

}  // namespace

Findings unused_budgets(const Report& report, const Policy& policy, bool has_baseline) {
  std::vector<std::string> tags;
  bool has_wheel = false;
  for (const Analysis& analysis : report.environments) {
    for (std::string& tag : analysis.inventory->wheel_tags()) tags.push_back(std::move(tag));
    has_wheel = has_wheel || analysis.inventory->is_of_packages();
  }
  Findings findings;
  if (policy.download_size && !has_wheel) {
    findings.push_back(unused(policy.download_size->source, "download budget", "no wheel was given"));
  }
  if (policy.growth && !has_baseline) {
    findings.push_back(unused(policy.growth->source, "limit of growth", "no baseline was given"));
  }
  for (const WheelBudget& budget : policy.wheel_budgets) {
    if (names_tag(budget.tag, tags)) continue;
    findings.push_back(unused(budget.source, "budget for " + budget.tag, "no wheel has that tag"));
  }
  for (const LibraryLimit& limit : policy.libraries) {
    const auto has_it = [&](const Analysis& analysis) { return !copies_under(limit, analysis).empty(); };
    if (is_findable(limit) || std::ranges::any_of(report.environments, has_it)) continue;
    findings.push_back(unused(limit.source, "limit on " + limit.name, "dllscope knows no such library"));
  }
  for (const ImportBudget* budget : import_budgets_of(policy)) {
    if (budget->size || budget->files || !budget->must_not_load.empty()) check_import_budget(findings, *budget, report);
  }
  return findings;
}

Finding unused(const SettingPlace& source, std::string_view what, std::string_view why) {
  return filed_under(unused_setting,
                     {.path = source.name,
                      .message = fmt::format("The {} ({}) matches nothing: {}", what, source.describe(), why),
                      .subject = std::string(what)});
}

const Rule unused_setting{
    .info = {.id = "unused-setting",
             .severity = Severity::warning,
             .summary = "A waiver or a budget matches nothing.",
             .details = "Either its cause is gone, or it is misspelled and guards nothing. With several environments, "
                        "a match in one is enough.",
             .symptom = "None yet, but a stale waiver may hide a later fault, and such a budget never fails.",
             .fix = "Correct the setting or delete it.",
             .bad = "path = \"ember-video/*\"    # The folder is ember_video.",
             .good = "path = \"ember_video/*\""}};

}  // namespace dllscope::gate
