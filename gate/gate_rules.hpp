#pragma once

#include <span>

#include "analyzer/model/report.hpp"
#include "gate/diff.hpp"
#include "gate/policy.hpp"
#include "gate/snapshot.hpp"
#include "rules/table.hpp"

// The rules that judge by the policy, or across environments. Each is in the file of its name.
namespace dllscope::gate {

using rules::filed_under;
using rules::Findings;
using rules::Rule;

extern const Rule over_budget;
Findings check_sizes(const Analysis& analysis, const Policy& policy);
Findings check_growth(const Comparison& comparison, const GrowthLimit& limit);

extern const Rule forbidden_load;
Findings check_forbidden_loads(const Analysis& analysis, const Policy& policy);

extern const Rule forbidden_library;
Findings check_libraries(const Analysis& analysis, const Policy& policy);

extern const Rule wheels_disagree;
/// How one of the snapshots departs from the other wheels of its release.
Findings check_agreement(const Snapshot& snapshot, std::span<const Snapshot> all);

extern const Rule lost_binary;
Findings check_lost_binaries(const Comparison& comparison, const Snapshot& before, const Snapshot& after);

extern const Rule lost_wheel;
/// The earlier wheels that no later one replaces, and of which `nearest` is the later counterpart.
Findings check_lost_wheels(const Snapshot& nearest, std::span<const Snapshot> earlier, std::span<const Snapshot> later);

extern const Rule unused_setting;
Finding unused(const SettingPlace& source, std::string_view what, std::string_view why);
Findings unused_budgets(const Report& report, const Policy& policy, bool has_baseline);

/// The loads that the budget limits. A package whose import maps nothing is weighed by its extension modules.
std::vector<const Load*> loads_under(const ImportBudget& budget, const Analysis& analysis);
/// The general one, then those for single imports.
std::vector<const ImportBudget*> import_budgets_of(const Policy& policy);

}  // namespace dllscope::gate
