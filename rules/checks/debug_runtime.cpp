#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

void check_imports(const Evidence& evidence, const Binary& binary, Findings& findings) {
  std::vector<std::string> dlls;
  bool is_absent = false;
  for (const Import& import : binary.imports) {
    if (!has_role(import.name, Role::debug_runtime)) continue;
    dlls.push_back(fold_case(import.name));
    is_absent = is_absent || (!import.delay && evidence.catalog.named(import.name).empty());
  }
  if (dlls.empty()) return;
  const Severity severity = is_absent ? Severity::error : Severity::warning;
  findings.push_back(
      evidence.about(binary.file, limited_by(evidence.usage.need_of(binary.file), severity),
                     fmt::format("{} is a debug build: it imports {}", evidence.label(binary.file), list_of(dlls))));
}

Finding bundled(const Evidence& evidence, FileId runtime) {
  Finding finding = evidence.about(
      runtime, Severity::warning,
      fmt::format("{} is a part of Visual Studio that may not be redistributed", evidence.label(runtime)));
  finding.symptom = "None, but Microsoft neither licenses nor supports this use.";
  finding.fix = "Build with /openmp instead of /openmp:llvm, or ship LLVM's or Intel's own runtime.";
  return finding;
}

Findings check_debug_runtime(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    check_imports(evidence, binary, findings);
    if (has_role(evidence.path(binary.file), Role::studio_only)) findings.push_back(bundled(evidence, binary.file));
  }
  // Python code can ask for a debug runtime too.
  for (const Binding* binding : evidence.bindings_with(Fault::debug_runtime)) {
    if (binding->link.importer != no_file) continue;
    findings.push_back(evidence.about(
        *binding, Severity::error,
        fmt::format("{} loads the debug runtime {}", evidence.label(binding->file), file_name(binding->link.name))));
  }
  return findings;
}

}  // namespace

extern const Rule debug_runtime{
    .info =
        {.id = "debug-runtime",
         .severity = Severity::error,
         .summary = "A binary needs a runtime that only Visual Studio installs.",
         .details = "It imports ucrtbased.dll, msvcp140d.dll or another debug runtime. Severity follows reach, so a "
                    "debug twin that nothing loads gets a note. A bundled libomp140, which may not be redistributed, "
                    "gets a warning, and an absent one falls under missing-dll.",
         .symptom = "Without Visual Studio, the load fails with WinError 126.",
         .fix =
             "Build in the Release configuration, with /MD instead of /MDd, and leave debug twins out of the package.",
         .bad = "cmake --build build --config Debug",
         .good = "cmake --build build --config Release"},
    .check = check_debug_runtime};

}  // namespace dllscope::rules
