#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

bool is_exempt(const Evidence& evidence, FileId file) {
  const std::string_view path = evidence.label(file);
  return evidence.is_outside_site_packages(file) || lies_in(path, Role::plugin_folder) ||
         has_role(path, Role::computed_name) || has_role(path, Role::openmp);
}

bool is_referenced(const Evidence& evidence, FileId file) {
  return evidence.usage.need_of(file) == Need::required || !evidence.importers_of(evidence.name(file)).empty() ||
         !evidence.analysis.ledger.references_to(file).empty();
}

Findings check_unreferenced_dll(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const FileId file = binary.file;
    if (!binary.damage.empty() || !ends_with_ignoring_case(evidence.path(file), ".dll") || binary.il_only) continue;
    if (!fits_machine(binary, evidence.inventory.target.machine) || is_exempt(evidence, file) ||
        is_referenced(evidence, file))
      continue;
    findings.push_back(evidence.about(file, Severity::note,
                                      fmt::format("No reference to {} ({}) was found", evidence.label(file),
                                                  format_size(evidence.inventory.files[file].size))));
  }
  return findings;
}

}  // namespace

extern const Rule unreferenced_dll{
    .info = {.id = "unreferenced-dll",
             .severity = Severity::note,
             .summary = "Nothing names a shipped DLL.",
             .details =
                 "No import, delay import, forwarder, or string in a binary or in Python source names it. Code may "
                 "still compute the name, so this is no proof. Plug-in folders, the parts of MKL and cuDNN, .NET "
                 "assemblies and DLLs outside site-packages are let be, and OpenMP runtimes fall under unused-openmp.",
             .symptom = "A larger download and installation.",
             .fix = "If no code computes its name, stop shipping it.",
             .bad = "pkg/_core.pyd   imports engine.dll\n"
                    "pkg/engine.dll\n"
                    "pkg/old_engine.dll",
             .good = "pkg/_core.pyd   imports engine.dll\n"
                     "pkg/engine.dll"},
    .check = check_unreferenced_dll,
    .needs = {Fact::reach}};

}  // namespace dllscope::rules
