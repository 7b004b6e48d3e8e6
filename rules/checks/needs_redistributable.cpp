#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The bindings are of one distribution, the most needed first.
Finding about_runtimes(const Evidence& evidence, const std::vector<const Binding*>& bindings) {
  const Binding& first = *bindings.front();
  std::set<std::string> dlls;
  std::set<FileId> others;
  for (const Binding* binding : bindings) {
    dlls.insert(fold_case(file_name(binding->link.name)));
    if (binding->file != first.file) others.insert(binding->file);
  }
  const std::vector<std::string> names(dlls.begin(), dlls.end());
  // An executable runs without Python, so it may lack even a DLL that Python brings.
  std::string message =
      fmt::format("{} needs the Visual C++ redistributable: {} {} {}", evidence.label(first.file),
                  others.empty() ? "it" : "its distribution", verb_of(first.link), list_of(names, names.size()));
  const auto misplaced = std::ranges::find_if(bindings, [](const Binding* each) { return each->provider != no_file; });
  if (misplaced != bindings.end()) {
    message += fmt::format("; Windows does not find the shipped {}", evidence.label((*misplaced)->provider));
  }
  Finding finding = evidence.about(first, Severity::warning, std::move(message));
  finding.subject = join(names, " ");
  for (const FileId file : others) finding.other_paths.push_back(evidence.path(file));
  return finding;
}

Findings check_needs_redistributable(const Evidence& evidence) {
  // conda's Python depends on a package of all these DLLs.
  if (evidence.inventory.kind == InputKind::conda_packages) return {};
  std::map<DistributionId, std::vector<const Binding*>> by_owner;
  for (const Binding* binding : evidence.bindings_with(Fault::redistributable)) {
    if (binding->link.kind == EdgeKind::delay_import || !evidence.is_judged(binding->file)) continue;
    by_owner[evidence.owner(binding->file)].push_back(binding);
  }
  Findings findings;
  for (const auto& [owner, bindings] : by_owner) findings.push_back(about_runtimes(evidence, bindings));
  return findings;
}

}  // namespace

extern const Rule needs_redistributable{
    .info =
        {.id = "needs-redistributable",
         .severity = Severity::warning,
         .summary = "A binary needs a Visual C++ runtime that neither the package nor CPython supplies.",
         .details = "CPython brings vcruntime140.dll, and from 3.9 vcruntime140_1.dll, but never msvcp140.dll, "
                    "vcomp140.dll or MFC. Most desktops have them, while fresh machines and containers do not. Delay "
                    "imports do not count. A distribution gets one finding, which is a note if nothing is known to "
                    "load the files.",
         .symptom = "Without the redistributable, the load fails with WinError 126.",
         .fix = "Bundle the DLL under a hashed name, as delvewheel does, or tell users to install the redistributable.",
         .bad = "pkg/_core.pyd   imports msvcp140.dll",
         .good = "pkg/_core.pyd   imports msvcp140-8f141b44.dll\n"
                 "pkg.libs/msvcp140-8f141b44.dll"},
    .check = check_needs_redistributable};

}  // namespace dllscope::rules
