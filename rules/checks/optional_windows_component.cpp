#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

Findings check_optional_windows_component(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    std::vector<std::string> dlls;
    for (const Import& import : binary.imports) {
      if (!import.delay && has_role(import.name, Role::optional_windows)) dlls.push_back(fold_case(import.name));
    }
    if (dlls.empty()) continue;
    const bool is_required = evidence.usage.need_of(binary.file) == Need::required;
    findings.push_back(evidence.about(binary.file, is_required ? Severity::warning : Severity::note,
                                      fmt::format("{} imports {}, which not every edition of Windows has",
                                                  evidence.label(binary.file), list_of(dlls))));
  }
  return findings;
}

}  // namespace

extern const Rule optional_windows_component{
    .info = {.id = "optional-windows-component",
             .severity = Severity::warning,
             .summary = "A binary needs Media Foundation, which some editions of Windows lack.",
             .details = "mf.dll, mfplat.dll and mfreadwrite.dll are absent from the N editions and optional on Windows "
                        "Server. Delay imports do not count, and a file that no import needs gets a note.",
             .symptom = "On those editions and in containers, the load fails with WinError 126.",
             .fix = "Link these DLLs with /DELAYLOAD, or move the code that uses them into a plug-in.",
             .bad = "link /DLL video.obj mfplat.lib",
             .good = "link /DLL video.obj mfplat.lib delayimp.lib /DELAYLOAD:mfplat.dll"},
    .check = check_optional_windows_component};

}  // namespace dllscope::rules
