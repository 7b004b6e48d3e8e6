#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/path_pattern.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "gate/gate_rules.hpp"
#include "rules/evidence/usage.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {
namespace {

void check_load(Findings& findings, const Load& load, const ImportBudget& budget, const Inventory& inventory) {
  for (NodeId id = 0; id < load.nodes.size(); ++id) {
    const Node& node = load.nodes[id];
    const bool is_image = node.kind == NodeKind::image;
    if ((!is_image && node.kind != NodeKind::outside) || node.certainty == Certainty::possible) continue;
    const std::string_view name = is_image ? inventory.short_path(node.file) : node.name;
    if (std::ranges::none_of(budget.must_not_load,
                             [&](const std::string& pattern) { return names_dll(pattern, name); }))
      continue;
    findings.push_back(filed_under(
        forbidden_load,
        {.severity = Severity::error,
         .path = is_image ? inventory.files[node.file].path : node.name,
         .message = fmt::format("{} loads {}, which it must not ({})", load.statement, name, budget.source.describe()),
         .subject = load.statement,
         .chain = rules::steps_to(load, id, inventory)}));
    if (!is_image) findings.back().chain.emplace_back(name);
  }
}

}  // namespace

Findings check_forbidden_loads(const Analysis& analysis, const Policy& policy) {
  Findings findings;
  for (const ImportBudget* budget : import_budgets_of(policy)) {
    if (budget->must_not_load.empty()) continue;
    for (const Load* load : loads_under(*budget, analysis)) check_load(findings, *load, *budget, *analysis.inventory);
  }
  return findings;
}

const Rule forbidden_load{
    .info = {.id = "forbidden-load",
             .severity = Severity::error,
             .summary = "An import loads a DLL that you have forbidden it.",
             .details =
                 "The patterns of must-not-load meet the environment's binaries and DLLs from outside alike. Delay "
                 "imports and loads that are merely possible do not count. A baseline never excuses one.",
             .symptom = "The import pays for a library that was meant to load later or not at all.",
             .fix = "Cut the chain: move the import into a function, or delay-load the DLL. `dllscope lazy` shows how.",
             .bad = "from . import _gpu    # which links gpu_kernels.dll",
             .good = "def to_gpu(data):\n    from . import _gpu"}};

}  // namespace dllscope::gate
