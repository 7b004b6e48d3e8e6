#include "rules/evidence/entry_points.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/builds.hpp"
#include "rules/evidence/roles.hpp"

namespace dllscope::rules {
namespace {

/// The modules that their own package treats as optional: they are imported, but only under a guard, in a function, or
/// by other such modules. A subpackage that is imported in a function is there for users all the same.
std::unordered_set<FileId> optional_modules(const std::vector<SourceImport>& imports, const Inventory& inventory) {
  std::unordered_map<FileId, std::size_t> firm_importers;
  std::unordered_map<FileId, std::vector<FileId>> firm_imports;
  for (const SourceImport& import : imports) {
    std::size_t& count = firm_importers[import.module];
    const bool is_package = file_name(inventory.files[import.module].path).starts_with("__init__.");
    if (import.context == ImportContext::unguarded || (import.context == ImportContext::deferred && is_package)) {
      ++count;
      firm_imports[import.where.file].push_back(import.module);
    }
  }
  std::vector<FileId> optional;
  for (const auto& [module, count] : firm_importers) {
    if (count == 0) optional.push_back(module);
  }
  for (std::size_t next = 0; next < optional.size(); ++next) {
    for (const FileId module : firm_imports[optional[next]]) {
      if (--firm_importers[module] == 0) optional.push_back(module);
    }
  }
  return {optional.begin(), optional.end()};
}

/// For each extension, an import that runs whenever its importer does. Tests, examples and optional modules do not
/// count.
std::unordered_map<FileId, Place> unguarded_imports(const Survey& survey, const Inventory& inventory) {
  std::vector<SourceImport> imports = survey.imports;
  std::erase_if(imports, [&](const SourceImport& import) {
    return lies_in(inventory.short_path(import.where.file), Role::side_folder);
  });
  const std::unordered_set<FileId> optional = optional_modules(imports, inventory);
  std::unordered_map<FileId, Place> places;
  for (const SourceImport& import : imports) {
    if (import.context != ImportContext::unguarded || optional.contains(import.where.file)) continue;
    if (is_pyd(inventory.files[import.module].path)) places.try_emplace(import.module, import.where);
  }
  return places;
}

bool is_top_level(std::string_view path, const Inventory& inventory) {
  return std::ranges::any_of(inventory.site_folders,
                             [&](const std::string& site) { return equal_ignoring_case(site, parent_folder(path)); });
}

}  // namespace

bool fits_target(const Binary& binary, std::string_view path, const Target& target) {
  if (!binary.damage.empty() || !fits_machine(binary, target.machine)) return false;
  return loader::extension_tag(path).empty() || ends_with_ignoring_case(path, extension_suffix(target));
}

std::vector<EntryPoint> entry_points(const Examination& analysis) {
  const Inventory& inventory = *analysis.inventory;
  std::unordered_map<FileId, Place> unguarded;
  if (analysis.survey) unguarded = unguarded_imports(*analysis.survey, inventory);

  std::vector<EntryPoint> points;
  StringSet imported;
  for (const Binary& binary : *analysis.binaries) {
    const std::string& path = inventory.files[binary.file].path;
    if (!fits_target(binary, path, inventory.target)) continue;
    for (const Import& import : binary.imports) imported.insert(fold_case(import.name));
    EntryPoint point{.file = binary.file, .need = is_pyd(path) ? Need::optional : Need::idle};
    if (const auto found = unguarded.find(binary.file); found != unguarded.end()) {
      point = {binary.file, Need::required, found->second};
    } else if (is_pyd(path) && is_top_level(path, inventory) && exports_module(binary)) {
      point.need = Need::required;
    }
    points.push_back(point);
  }
  std::ranges::stable_partition(points, [&](const EntryPoint& point) {
    return !imported.contains(fold_case(file_name(inventory.files[point.file].path)));
  });
  std::ranges::stable_sort(points, {}, &EntryPoint::need);
  return points;
}

Need need_of(const ImportFailure& failure, const Load& load) {
  if (failure.certainty == Certainty::possible) return Need::optional;
  if (!failure.caught) return Need::required;
  // A handler may answer with an error of its own, which is then the next failure.
  const ImportFailure* fatal = load.fatal_failure();
  const bool is_raised_again = fatal == &failure + 1 && !fatal->load && fatal->module.empty() &&
                               !fatal->message.starts_with("ModuleNotFoundError");
  return is_raised_again ? Need::required : Need::optional;
}

}  // namespace dllscope::rules
