#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

Finding absent(const Evidence& evidence, const Binding& binding) {
  const std::string_view dll = file_name(binding.link.name);
  const bool from_studio = has_role(dll, Role::studio_only);
  Finding finding = evidence.about(
      binding, Severity::error,
      fmt::format("{} {} {}, which {}", evidence.label(binding.file), verb_of(binding.link), dll,
                  from_studio ? "only Visual Studio installs" : "is not shipped and is no part of Windows or Python"));
  if (evidence.inventory.kind == InputKind::binary && !from_studio) {
    finding.severity = std::max(finding.severity, Severity::warning);
    finding.message += "; only its own folder was scanned";
  }
  if (from_studio) finding.fix = "Build with /openmp instead of /openmp:llvm, or link an OpenMP runtime that you ship.";
  if (binding.link.kind == EdgeKind::delay_import)
    finding.symptom = "The process crashes at the first call into that DLL.";
  return finding;
}

Finding unscanned(const Evidence& evidence, const Binding& binding) {
  const std::string& requirement = binding.link.resolution.requirement;
  Finding finding = evidence.about(
      binding, Severity::warning,
      fmt::format("{} {} {}, which should come from the requirement {}, and that was not scanned",
                  evidence.label(binding.file), verb_of(binding.link), file_name(binding.link.name), requirement));
  finding.symptom = fmt::format("Nothing, if {} brings the DLL. Otherwise WinError 126.", requirement);
  finding.fix = fmt::format("To settle it, pass the wheel of {} with --with.", requirement);
  return finding;
}

Findings check(const Evidence& evidence) {
  Findings findings;
  for (const Binding* binding : evidence.bindings_with(Fault::absent)) findings.push_back(absent(evidence, *binding));
  for (const Binding* binding : evidence.bindings_with(Fault::unscanned)) {
    findings.push_back(unscanned(evidence, *binding));
  }
  return findings;
}

}  // namespace

extern const Rule missing_dll{
    .info = {.id = "missing-dll",
             .severity = Severity::error,
             .summary = "A binary needs a DLL that nothing supplies.",
             .details =
                 "The name comes from none of the scanned files, Windows, CPython, a driver or the Visual C++ "
                 "redistributable. The build machine usually has the DLL, so its tests pass. A DLL that belongs to a "
                 "declared requirement which was left out of the scan gets a warning. Severity follows reach.",
             .symptom = "The load fails with WinError 126, \"The specified module could not be found\".",
             .fix = "Ship the DLL or link it statically. If your users must install it themselves, list it under "
                    "assume-dlls."},
    .check = check,
    .merges = true};

}  // namespace dllscope::rules
