#include <algorithm>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// Stray tests, docs and licence files overwrite each other without breaking a package.
bool is_stray(std::string_view short_path) {
  const std::string folded = fold_case(short_path);
  const std::string_view top = std::string_view(folded).substr(0, folded.find('/'));
  return plain_name_has_role(top, top.size() == folded.size() ? Role::side_file : Role::side_folder);
}

/// conda's packages overwrite each other often, and mostly without harm.
void treat_as_clobber(const Evidence& evidence, const FileConflict& conflict, Finding& finding) {
  const bool breaks_import = std::ranges::any_of(evidence.usage.bindings, [&](const Binding& binding) {
    return binding.fault == Fault::symbols && binding.provider == conflict.file && binding.need == Need::required;
  });
  finding.severity = breaks_import ? Severity::error : Severity::warning;
  finding.fix =
      fmt::format("The file is now {}'s. Remove one of the two, and reinstall the other with --force-reinstall.",
                  evidence.inventory.distributions[conflict.kept].name);
}

Findings check_file_conflict(const Evidence& evidence) {
  const Inventory& inventory = evidence.inventory;
  std::vector<FileConflict> conflicts = inventory.conflicts;
  std::ranges::stable_sort(conflicts, std::greater{}, [&](const FileConflict& conflict) {
    return std::pair(evidence.binaries.find(conflict.file) != nullptr, inventory.files[conflict.file].size);
  });

  Findings findings;
  for (const FileConflict& conflict : conflicts) {
    const Distribution& kept = inventory.distributions[conflict.kept];
    const Distribution& overwritten = inventory.distributions[conflict.overwritten];
    const auto [first, second] = std::minmax(kept.name, overwritten.name);
    const std::string_view path = inventory.short_path(conflict.file);
    Finding& finding = findings.emplace_back(
        evidence.about(conflict.file, is_stray(path) ? Severity::warning : Severity::error,
                       fmt::format("{} and {} both install {}, with different contents", first, second, path),
                       fmt::format("{} {}", first, second)));
    if (kept.installed_by_conda) treat_as_clobber(evidence, conflict, finding);
    finding.distribution = kept.supporting ? overwritten.name : kept.name;
  }
  return findings;
}

}  // namespace

extern const Rule file_conflict{
    .info =
        {.id = "file-conflict",
         .severity = Severity::error,
         .summary = "Two distributions install different bytes at one path.",
         .details =
             "pip and conda overwrite without a word. Equal files do not count, nor do copies of a namespace's "
             "__init__.py that differ only in comments. A stray licence, readme, or top-level folder of tests or docs "
             "gets a warning. So do two conda packages, unless an import lacks symbols in the copy that is left.",
         .symptom = "The one installed last wins, and uninstalling either breaks the other.",
         .fix = "Install only one of the two, or move the files into a package of their own.",
         .bad = "alpha-1.0 installs utils/__init__.py\n"
                "beta-2.0 installs utils/__init__.py",
         .good = "alpha-1.0 installs alpha/utils/__init__.py\n"
                 "beta-2.0 installs beta/utils/__init__.py"},
    .check = check_file_conflict,
    .merges = true};

}  // namespace dllscope::rules
