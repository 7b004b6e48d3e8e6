#include <algorithm>

#include <fmt/format.h>

#include "analyzer/loader/suppliers.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// One copy from each distribution that a process of the target could load.
std::vector<FileId> rivals(const Evidence& evidence, const Duplicate& duplicate) {
  std::vector<FileId> copies;
  for (const FileId file : duplicate.files) {
    if (!fits_machine(*evidence.binaries.find(file), evidence.inventory.target.machine)) continue;
    if (std::ranges::none_of(copies, [&](FileId other) { return evidence.owner(other) == evidence.owner(file); })) {
      copies.push_back(file);
    }
  }
  return copies;
}

/// A binding in which one distribution's importer gets another's copy, and lacks symbols in it.
const Binding* broken_binding(const Evidence& evidence, const std::vector<const Binding*>& broken,
                              const std::vector<FileId>& copies) {
  const auto found = std::ranges::find_if(broken, [&](const Binding* binding) {
    return binding->need == Need::required && std::ranges::find(copies, binding->provider) != copies.end() &&
           evidence.owner(binding->provider) != evidence.owner(binding->file);
  });
  return found == broken.end() ? nullptr : *found;
}

Findings check_dll_name_clash(const Evidence& evidence) {
  const std::vector<const Binding*> broken = evidence.bindings_with(Fault::symbols);
  Findings findings;
  for (const Duplicate& duplicate : evidence.analysis.duplicates) {
    if (duplicate.kind != DuplicateKind::same_name) continue;
    const std::string name = fold_case(evidence.name(duplicate.files.front()));
    if (evidence.importers_of(name).empty() || loader::system_supplier(name) == Supplier::redistributable) continue;
    // The interpreter has mapped its own copy before any import.
    if (loader::comes_with_python(name, evidence.inventory.target)) continue;
    const std::vector<FileId> copies = rivals(evidence, duplicate);
    const auto judged = std::ranges::find_if(copies, [&](FileId file) { return evidence.is_judged(file); });
    if (copies.size() < 2 || judged == copies.end()) continue;

    std::vector<std::string> paths;
    for (const FileId copy : copies) paths.emplace_back(evidence.label(copy));
    Finding finding = evidence.about(
        *judged, Severity::warning,
        fmt::format("{} differ, and whichever loads first serves every importer of {}", list_of(paths), name), name);
    if (const Binding* binding = broken_binding(evidence, broken, copies)) {
      finding.severity = Severity::error;
      finding.message += fmt::format("; {} gets {}, which lacks symbols that it needs", evidence.label(binding->file),
                                     evidence.label(binding->provider));
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace

extern const Rule dll_name_clash{
    .info = {.id = "dll-name-clash",
             .severity = Severity::error,
             .summary = "Two distributions ship different DLLs under one name that binaries import.",
             .details = "Windows loads a name once, so one distribution runs on the other's copy. It is a warning, and "
                        "an error if an importer lacks symbols in the copy that wins. Copies with the same code, "
                        "copies for other machines, Python's own DLLs and the Visual C++ runtimes do not count.",
             .symptom = "Depending on the order of imports, WinError 127 or a crash.",
             .fix = "Give your copy a name of its own, as delvewheel does with a hash.",
             .bad = "maps/geos.dll     version 3.9\n"
                    "shapes/geos.dll   version 3.10",
             .good = "maps.libs/geos-1c52a9e0.dll     version 3.9\n"
                     "shapes.libs/geos-77d0be3f.dll   version 3.10"},
    .check = check_dll_name_clash};

}  // namespace dllscope::rules
