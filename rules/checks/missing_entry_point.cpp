#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/builds.hpp"
#include "rules/evidence/entry_points.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The last part of the name under which Python would import the file.
std::string_view own_module_name(std::string_view path) {
  const std::string_view stem = file_name(path).substr(0, file_name(path).find('.'));
  return stem == "__init__" ? file_name(parent_folder(path)) : stem;
}

bool can_start(const Binary& binary, std::string_view module, PythonVersion python) {
  const auto exports = [&](std::string_view start) {
    return binary.exports.find(std::string(start).append(module)).has_value();
  };
  if (python.major < 3) return exports("init");
  // Any other name is exported in Punycode, which is not compared.
  const bool is_ascii = std::ranges::all_of(module, [](unsigned char letter) { return letter < 0x80; });
  if (!is_ascii) return exports_module(binary);
  return exports("PyInit_") || (python >= PythonVersion{3, 15} && exports("PyModExport_"));
}

/// How much each file is needed as a module. A .pyd that is only ever loaded as a library is not among them.
std::unordered_map<FileId, Need> needs_as_modules(const Examination& analysis) {
  std::unordered_map<FileId, Need> needs;
  if (analysis.survey) {
    for (const SourceImport& import : analysis.survey->imports) needs[import.module] = Need::optional;
  }
  for (const EntryPoint& point : entry_points(analysis)) {
    if (point.need == Need::required) needs[point.file] = Need::required;
  }
  return needs;
}

/// The import that ends for want of the function, unless it is merely our guess that a library is a module.
const Load* load_that_lacks(const Evidence& evidence, const Binary& binary, std::string_view function) {
  const auto found = std::ranges::find_if(evidence.analysis.loads, [&](const Load& load) {
    const ImportFailure* failure = load.fatal_failure();
    if (failure == nullptr || failure->file != binary.file || failure->message.find(function) == std::string::npos) {
      return false;
    }
    return failure->from != statement_node || evidence.analysis.statements_given || exports_module(binary);
  });
  return found == evidence.analysis.loads.end() ? nullptr : &*found;
}

std::string exports_instead(const Binary& binary) {
  std::vector<std::string> names;
  for (const ExportTable::ModuleEntry& entry : binary.exports.module_entries()) names.push_back(entry.name);
  return names.empty() ? "" : ", only " + list_of(names);
}

Findings check_missing_entry_point(const Evidence& evidence) {
  const Target& target = evidence.inventory.target;
  std::optional<std::unordered_map<FileId, Need>> needs;
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const std::string& path = evidence.path(binary.file);
    const std::string_view module = own_module_name(path);
    if (!is_pyd(path) || !binary.damage.empty() || can_start(binary, module, target.python)) continue;
    if (!fits_machine(binary, target.machine) || !loader::python_mismatch(binary, path, target).empty()) continue;

    if (!needs) needs = needs_as_modules(evidence.analysis);
    const std::string function = fmt::format("PyInit_{}", module);
    const Load* failing = load_that_lacks(evidence, binary, function);
    const auto need = needs->find(binary.file);
    const bool is_library = !exports_module(binary) || evidence.usage.need_of(binary.file) == Need::required ||
                            !evidence.importers_of(file_name(path)).empty();
    if (failing == nullptr && need == needs->end() && is_library) continue;

    const bool is_required = failing != nullptr || (need != needs->end() && need->second == Need::required);
    Finding& finding = findings.emplace_back(evidence.about(
        binary.file, is_required ? Severity::error : Severity::warning,
        fmt::format("{} does not export {}{}", evidence.label(binary.file), function, exports_instead(binary))));
    if (finding.chain.empty() && failing != nullptr) {
      finding.chain = {failing->statement, std::string(evidence.label(binary.file))};
    }
  }
  return findings;
}

}  // namespace

extern const Rule missing_entry_point{
    .info = {.id = "missing-entry-point",
             .severity = Severity::error,
             .summary = "An extension does not export the function that Python starts it by.",
             .details =
                 "Python asks NAME.pyd for PyInit_NAME, and from 3.15 also for PyModExport_NAME. A .pyd that is only "
                 "linked or loaded as a library needs neither. It is a warning if no import depends on the module.",
             .symptom = "ImportError: dynamic module does not define module export function.",
             .fix = "Give the module the same name in its source as in its file, and declare the function with "
                    "PyMODINIT_FUNC, which exports it.",
             .bad = "// built as pkg/_core.pyd\n"
                    "PYBIND11_MODULE(core, m) {}",
             .good = "// built as pkg/_core.pyd\n"
                     "PYBIND11_MODULE(_core, m) {}"},
    .check = check_missing_entry_point};

}  // namespace dllscope::rules
