#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "gate/gate_rules.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {
namespace {

Finding exceeded(std::string_view path, std::string subject, std::string message) {
  return filed_under(over_budget, {.severity = Severity::error,
                                   .path = std::string(path),
                                   .message = std::move(message),
                                   .subject = std::move(subject)});
}

void check_bytes(Findings& findings, std::string_view path, std::string subject, std::string_view lead,
                 std::uint64_t size, const std::optional<Limit>& limit) {
  if (!limit || size <= limit->most) return;
  findings.push_back(
      exceeded(path, std::move(subject),
               fmt::format("{} {}, which is {} over the budget of {} ({})", lead, format_size(size),
                           format_size(size - limit->most), format_size(limit->most), limit->source.describe())));
}

void check_import(Findings& findings, const Load& load, const ImportBudget& budget, std::string_view path) {
  check_bytes(findings, path, "size " + load.statement, load.statement + " maps", load.size, budget.size);
  const std::uint64_t files = counted_files(load).size();
  if (!budget.files || files <= budget.files->most) return;
  findings.push_back(
      exceeded(path, "files " + load.statement,
               fmt::format("{} maps {}, over the budget of {} ({})", load.statement, format_count(files, "file"),
                           budget.files->most, budget.files->source.describe())));
}

std::string without_spaces(std::string_view text) {
  std::string squeezed(text.starts_with("import ") ? text.substr(text.find(' ')) : text);
  std::erase(squeezed, ' ');
  return squeezed;
}

/// "a" for "import a.b".
std::string package_in(const Load& load) {
  const std::string modules = without_spaces(load.statement);
  return modules.substr(0, modules.find('.'));
}

/// That of the last budget for one of the tags, or else the general one.
const std::optional<Limit>& limit_for(std::span<const std::string> tags, const Policy& policy,
                                      const std::optional<Limit>& general, std::optional<Limit> WheelBudget::* limit) {
  const std::optional<Limit>* chosen = &general;
  for (const WheelBudget& budget : policy.wheel_budgets) {
    if (budget.*limit && names_tag(budget.tag, tags)) chosen = &(budget.*limit);
  }
  return *chosen;
}

}  // namespace

std::vector<const Load*> loads_under(const ImportBudget& budget, const Analysis& analysis) {
  if (!names_tag(budget.tag, analysis.inventory->wheel_tags())) return {};
  std::vector<const Load*> loads = all_loads(analysis);
  if (!budget.modules.empty()) {
    std::erase_if(loads,
                  [&](const Load* load) { return without_spaces(budget.modules) != without_spaces(load->statement); });
    return loads;
  }
  loads.resize(analysis.loads.size());
  StringSet weighed;
  for (const Load* load : loads) {
    if (load->size > 0) weighed.insert(package_in(*load));
  }
  for (const Trial& trial : analysis.trials) {
    if (!weighed.contains(package_in(trial.load))) loads.push_back(&trial.load);
  }
  return loads;
}

std::vector<const ImportBudget*> import_budgets_of(const Policy& policy) {
  std::vector<const ImportBudget*> budgets{&policy.every_import};
  for (const ImportBudget& budget : policy.import_budgets) budgets.push_back(&budget);
  return budgets;
}

Findings check_sizes(const Analysis& analysis, const Policy& policy) {
  const Inventory& inventory = *analysis.inventory;
  Findings findings;
  for (const Distribution& distribution : inventory.distributions) {
    const std::optional<PackageFile> download = distribution.download();
    if (!download || distribution.supporting) continue;
    const std::string_view wheel = file_name(download->path);
    std::vector<std::string> tags;
    for (const WheelTag& tag : distribution.tags) tags.push_back(tag.text());
    check_bytes(findings, wheel, "download", fmt::format("{} is", wheel), download->size,
                limit_for(tags, policy, policy.download_size, &WheelBudget::download_size));
  }
  check_bytes(findings, inventory.name, "installed", "The installed files take", inventory.total_size(),
              limit_for(inventory.wheel_tags(), policy, policy.installed_size, &WheelBudget::installed_size));
  for (const ImportBudget* budget : import_budgets_of(policy)) {
    for (const Load* load : loads_under(*budget, analysis)) check_import(findings, *load, *budget, inventory.name);
  }
  return findings;
}

Findings check_growth(const Comparison& comparison, const GrowthLimit& limit) {
  Findings findings;
  const auto check = [&](const SizeChange& change, std::string_view what) {
    if (!change.before || !change.after) return;
    const double allowed =
        limit.is_percentage ? static_cast<double>(*change.before) * limit.amount / 100 : limit.amount;
    if (static_cast<double>(change.growth()) <= allowed) return;
    findings.push_back(
        exceeded(comparison.new_name, "growth " + change.name,
                 fmt::format("{} grew by {}, from {} to {}, where {} is allowed ({})", what,
                             format_size(change.growth()), format_size(*change.before), format_size(*change.after),
                             limit.is_percentage ? fmt::format("{}%", limit.amount)
                                                 : format_size(static_cast<std::uint64_t>(allowed)),
                             limit.source.describe())));
  };
  check(comparison.download, "The download");
  check(comparison.installed, "The installed size");
  // An import that failed early mapped less than it does once it is repaired.
  for (const LoadChange& load : comparison.loads) {
    if (!load.failed_before) check(load.size, fmt::format("What {} maps", load.size.name));
  }
  return findings;
}

const Rule over_budget{
    .info = {.id = "over-budget",
             .severity = Severity::error,
             .summary = "A size or a count exceeds the budget that you set.",
             .details = "Budgets cover each wheel's download size, the installed size, the bytes and files that an "
                        "import maps, and growth since a baseline. A baseline never excuses one.",
             .symptom = "A slower download, installation or first import.",
             .fix = "`dllscope diff` shows what grew, and `dllscope lazy` what could load later. If the growth is "
                    "meant, raise the budget.",
             .bad = "download-size = \"100MB\"    # and the wheel has 140 MB, with its PDB files",
             .good = "download-size = \"100MB\"    # and the wheel has 60 MB, without them"}};

}  // namespace dllscope::gate
