#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

Findings check_needs_redistributable(const Evidence& evidence) {
  Findings findings;
  for (const Binding* binding : evidence.bindings_with(Fault::redistributable)) {
    if (binding->link.kind == EdgeKind::delay_import) continue;
    std::string message =
        fmt::format("{} {} {}, which comes with the Visual C++ redistributable and not with Python {}",
                    evidence.label(binding->file), verb_of(binding->link), fold_case(file_name(binding->link.name)),
                    name_of(evidence.inventory.target.python));
    if (binding->provider != no_file) {
      message += fmt::format("; Windows does not find the shipped {}", evidence.label(binding->provider));
    }
    findings.push_back(evidence.about(*binding, Severity::warning, std::move(message)));
  }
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
                    "imports do not count. A file that nothing is known to load gets a note.",
         .symptom = "Without the redistributable, the load fails with WinError 126.",
         .fix =
             "Bundle the DLL under a hashed name, as delvewheel does, or tell users to install the redistributable."},
    .check = check_needs_redistributable,
    .merges = true};

}  // namespace dllscope::rules
