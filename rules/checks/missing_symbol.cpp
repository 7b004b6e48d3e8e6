#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/symbols.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// Overloads share a readable name, and are named once.
std::vector<std::string> readable_names(const std::vector<std::string>& symbols) {
  std::vector<std::string> names;
  StringSet seen;
  for (const std::string& symbol : symbols) {
    std::string name = symbol.starts_with('#') ? "ordinal " + symbol.substr(1) : readable_symbol(symbol);
    if (seen.insert(name).second) names.push_back(std::move(name));
  }
  return names;
}

Findings check_missing_symbol(const Evidence& evidence) {
  Findings findings;
  for (const Binding* binding : evidence.bindings_with(Fault::symbols)) {
    const std::vector<std::string>& symbols = binding->link.missing_symbols;
    findings.push_back(
        evidence.about(*binding, Severity::error,
                       fmt::format("{} needs {} that {} does not export: {}", evidence.label(binding->file),
                                   symbols.size() == 1 ? "a symbol" : fmt::format("{} symbols", symbols.size()),
                                   evidence.label(binding->provider), list_of(readable_names(symbols)))));
    Finding& finding = findings.back();
    if (binding->link.importer == no_file) {
      finding.symptom = fmt::format("AttributeError: function '{}' not found.", symbols.front());
      finding.fix = "Export the function, with __declspec(dllexport) or a .def file, or stop asking for it.";
    }
    const std::vector<FileConflict>& conflicts = evidence.inventory.conflicts;
    const auto conflict = std::ranges::find(conflicts, binding->provider, &FileConflict::file);
    if (conflict != conflicts.end()) {
      finding.fix = fmt::format("Reinstall {}, whose copy of the DLL {} has overwritten.",
                                evidence.inventory.distributions[conflict->overwritten].name,
                                evidence.inventory.distributions[conflict->kept].name);
    }
  }
  return findings;
}

}  // namespace

extern const Rule missing_symbol{
    .info =
        {.id = "missing-symbol",
         .severity = Severity::error,
         .summary = "A DLL is found, but lacks a function or variable that its importer needs.",
         .details =
             "The importer was built against another version of the DLL than the one that it binds to. One absent name "
             "or ordinal is enough. A forwarder is followed only if something imports it. A function that Python code "
             "takes through ctypes counts too, unless a handler or hasattr expects its absence. Severity follows "
             "reach.",
         .symptom = "The load fails with WinError 127, \"The specified procedure could not be found\".",
         .fix = "Rebuild against the version of the DLL that gets installed, or pin the requirement to the one that "
                "you built against.",
         .bad = "pkg/_core.pyd    imports solve_v2 from engine.dll\n"
                "pkg/engine.dll   exports solve",
         .good = "pkg/_core.pyd    imports solve_v2 from engine.dll\n"
                 "pkg/engine.dll   exports solve and solve_v2"},
    .check = check_missing_symbol};

}  // namespace dllscope::rules
