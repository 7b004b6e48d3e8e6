#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/builds.hpp"
#include "analyzer/loader/cpython.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/evidence/module_builds.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

bool has_source_twin(const Evidence& evidence, FileId file) {
  const std::string& path = evidence.path(file);
  const std::string source =
      fold_case(path.substr(0, path.find('.', path.size() - evidence.name(file).size())) + ".py");
  return std::ranges::binary_search(evidence.inventory.files, source, {},
                                    [](const File& other) { return fold_case(other.path); });
}

/// Empty if the file does no harm.
std::optional<Severity> severity_of_mismatch(const Evidence& evidence, FileId file, const ModuleBuilds& builds) {
  if (evidence.usage.need_of(file) == Need::required) return Severity::error;
  if (builds.fitting(file) > 0) return std::nullopt;
  if (!is_pyd(evidence.path(file))) return Severity::note;
  // Python falls back on the source, and a set of builds may well leave out the version that was assumed.
  const bool is_one_of_many =
      builds.unfitting(file) > 1 && loader::promised_pythons(evidence.inventory, file).size() > 1;
  return has_source_twin(evidence, file) || is_one_of_many ? Severity::warning : Severity::error;
}

std::string title_of_python(const Target& target) {
  return fmt::format("{}Python {}", target.free_threaded ? "free-threaded " : "", name_of(target.python));
}

/// As `python_mismatch`. On the target itself the loader finds that python3.dll is missing.
std::string obstacle_for(const Evidence& evidence, const Binary& binary, const Target& python) {
  const auto is_gil_abi = [](const Import& import) { return equal_ignoring_case(import.name, "python3.dll"); };
  if (python.free_threaded && !evidence.inventory.target.free_threaded &&
      std::ranges::any_of(binary.imports, is_gil_abi)) {
    return "imports python3.dll";
  }
  return loader::python_mismatch(binary, evidence.path(binary.file), python);
}

/// For a binary that fits the target: the next Python that can install its wheel and finds no build.
std::optional<Finding> broken_promise(const Evidence& evidence, const Binary& binary, const ModuleBuilds& builds) {
  const FileId file = binary.file;
  for (const Target& python : loader::promised_pythons(evidence.inventory, file)) {
    const std::string obstacle = obstacle_for(evidence, binary, python);
    const auto serves = [&](const Binary* build) { return obstacle_for(evidence, *build, python).empty(); };
    if (python.python < evidence.inventory.target.python || obstacle.empty()) continue;
    if (std::ranges::any_of(builds.beside(file), serves)) continue;
    const bool is_deliberate = builds.unfitting(file) > 0 || has_source_twin(evidence, file);
    Finding finding = evidence.about(
        file, limited_by(evidence.usage.need_of(file), is_deliberate ? Severity::warning : Severity::error),
        fmt::format("{} {}, but the wheel's tags also promise {}", evidence.label(file), obstacle,
                    title_of_python(python)));
    finding.fix =
        "Tag the wheel for the one Python that it serves. For abi3, define Py_LIMITED_API and name the file NAME.pyd.";
    return finding;
  }
  return std::nullopt;
}

/// The interpreter under another name: by a repair tool's hash, or by what it exports.
bool is_copy_of_interpreter(const Evidence& evidence, const Import& import) {
  const auto names_python = [](std::string_view name) {
    return loader::is_versioned_python_dll(name) || loader::is_stable_abi_dll(name);
  };
  const auto is_of_c_api = [](const ImportedSymbol& symbol) { return symbol.name.starts_with("Py"); };
  if (names_python(import.name) || std::ranges::none_of(import.symbols, is_of_c_api)) return false;
  return std::ranges::any_of(evidence.catalog.named(import.name), [&](FileId file) {
    const ExportTable& exports = evidence.binaries.find(file)->exports;
    // A copy of python3.dll only forwards, and so leads to the true interpreter.
    return !exports.only_forwards() && (names_python(plain_dll_name(import.name)) || exports.find("Py_Initialize"));
  });
}

std::optional<Finding> second_interpreter(const Evidence& evidence, const Binary& binary) {
  const auto copy = std::ranges::find_if(
      binary.imports, [&](const Import& import) { return is_copy_of_interpreter(evidence, import); });
  if (copy == binary.imports.end() || !binary.is_dll) return std::nullopt;
  Finding finding = evidence.about(
      binary.file, limited_by(evidence.usage.need_of(binary.file), Severity::error),
      fmt::format("{} imports {}, a bundled copy of the interpreter", evidence.label(binary.file), copy->name));
  finding.symptom = "The copy was never started, so Python dies of an access violation.";
  finding.fix = "Link to Python's own DLL, and keep the repair tool from bundling it. delvewheel 1.8 and later do.";
  return finding;
}

std::optional<Finding> python_fault(const Evidence& evidence, const Binary& binary, const ModuleBuilds& builds) {
  const FileId file = binary.file;
  const Target& target = evidence.inventory.target;
  if (std::optional<Finding> finding = second_interpreter(evidence, binary)) return finding;
  const std::string problem = loader::python_mismatch(binary, evidence.path(file), target);
  if (problem.empty()) return broken_promise(evidence, binary, builds);
  const std::optional<Severity> severity = severity_of_mismatch(evidence, file, builds);
  if (!severity) return std::nullopt;
  Finding finding = evidence.about(file, *severity,
                                   fmt::format("{} {}, but is installed for {} on {}", evidence.label(file), problem,
                                               title_of_python(target), platform_tag(target.machine)));
  if (starts_with_ignoring_case(loader::extension_tag(evidence.path(file)), "abi3")) {
    finding.fix = "Name the file NAME.pyd. On Windows, Python tries no suffix with abi3 in it.";
  }
  return finding;
}

Findings check_wrong_python(const Evidence& evidence) {
  const ModuleBuilds builds(evidence);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    if (std::optional<Finding> finding = python_fault(evidence, binary, builds))
      findings.push_back(*std::move(finding));
  }
  return findings;
}

}  // namespace

extern const Rule wrong_python{
    .info =
        {.id = "wrong-python",
         .severity = Severity::error,
         .summary = "An extension is built for another Python than the wheel's tags say.",
         .details =
             "Its suffix or its python3XY.dll names another version, its tags promise Pythons that no build serves, or "
             "it links a bundled copy of the interpreter. Requires-Python narrows the tags. It is a warning if Python "
             "can fall back on a source, or if a set of builds leaves a version out. A spare build beside one that "
             "fits falls under stray-build. The suffix of a .pyd that is a plain library does not matter.",
         .symptom = "The import fails with ModuleNotFoundError, or with WinError 126 for the other Python's DLL.",
         .fix = "Build each wheel in a clean folder with its own Python. For abi3, define Py_LIMITED_API.",
         .bad = "pkg-1.0-cp310-abi3-win_amd64.whl\n"
                "  pkg/_core.cp310-win_amd64.pyd   imports python310.dll",
         .good = "pkg-1.0-cp310-abi3-win_amd64.whl\n"
                 "  pkg/_core.pyd   imports python3.dll"},
    .check = check_wrong_python};

}  // namespace dllscope::rules
