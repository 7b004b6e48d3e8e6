#include <algorithm>

#include <fmt/format.h>

#include "analyzer/loader/builds.hpp"
#include "analyzer/loader/cpython.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// With the first Python that has each, newest first.
std::vector<std::pair<PythonVersion, std::string>> late_stable_names(const Binary& binary) {
  std::vector<std::pair<PythonVersion, std::string>> names;
  for (const Import& import : binary.imports) {
    if (import.delay || !loader::is_stable_abi_dll(import.name)) continue;
    for (const ImportedSymbol& symbol : import.symbols) {
      if (const auto first = loader::first_python_with(symbol.name)) names.emplace_back(*first, symbol.name);
    }
  }
  std::ranges::stable_sort(names, std::greater{}, [](const auto& name) { return name.first; });
  return names;
}

Findings check_newer_python(const Evidence& evidence) {
  // Where the scan holds the interpreter, missing-symbol reads its own exports.
  if (!evidence.inventory.target.python_known || evidence.catalog.at("python3.dll") != no_file) return {};
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const auto late = late_stable_names(binary);
    if (late.empty()) continue;
    const std::vector<Target> promised = loader::promised_pythons(evidence.inventory, binary.file);
    const auto oldest = std::ranges::find_if(promised, [&](const Target& python) {
      return python.python.major == 3 && loader::python_mismatch(binary, evidence.path(binary.file), python).empty();
    });
    if (oldest == promised.end() || late.front().first <= oldest->python) continue;
    std::vector<std::string> lacking;
    for (const auto& [first, name] : late) {
      if (first > oldest->python) lacking.push_back(name);
    }
    findings.push_back(evidence.about(
        binary.file, limited_by(evidence.usage.need_of(binary.file), Severity::error),
        fmt::format("{} needs Python {} for {} in python3.dll, but can be installed on {}", evidence.label(binary.file),
                    name_of(late.front().first), list_of(lacking), name_of(oldest->python))));
  }
  return findings;
}

}  // namespace

extern const Rule newer_python{
    .info =
        {.id = "newer-python",
         .severity = Severity::error,
         .summary = "A binary takes a name from python3.dll that the oldest Python of its tag lacks.",
         .details = "The stable ABI grows with each version, and a wheel built with a newer Python can take names that "
                    "its tag does not allow. What python3.dll really exports decides, which for some names is later "
                    "than the stable ABI says. Requires-Python narrows the tag. Severity follows reach.",
         .symptom =
             "On the older Python, the import fails with WinError 127, \"The specified procedure could not be found\".",
         .fix = "Set Py_LIMITED_API to the tag's version and build with that Python, or raise the tag.",
         .bad = "pkg-1.0-cp38-abi3-win_amd64.whl\n"
                "  pkg/_core.pyd   imports Py_NewRef from python3.dll",
         .good = "pkg-1.0-cp310-abi3-win_amd64.whl\n"
                 "  pkg/_core.pyd   imports Py_NewRef from python3.dll"},
    .check = check_newer_python};

}  // namespace dllscope::rules
