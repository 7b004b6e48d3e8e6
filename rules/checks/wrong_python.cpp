#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "analyzer/model/stable_name.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The owner's tags admit many versions of Python: `abi3`, or `py3`.
bool promises_many_pythons(const Evidence& evidence, FileId file, bool stable_abi_only) {
  const DistributionId owner = evidence.owner(file);
  if (owner == no_distribution || !evidence.inventory.distributions[owner].wheel) return false;
  return std::ranges::any_of(evidence.inventory.distributions[owner].tags, [&](const WheelTag& tag) {
    return tag.abi == "abi3" || (!stable_abi_only && tag.python == "py3");
  });
}

/// The DLL of the one Python that the binary is linked to. Empty for the stable ABI.
std::string linked_python(const Binary& binary) {
  const auto found = std::ranges::find_if(
      binary.imports, [](const Import& import) { return !import.delay && is_versioned_python_dll(import.name); });
  return found == binary.imports.end() ? "" : fold_case(found->name);
}

/// How the file disagrees with the target. Empty if it does not.
std::string disagreement(const Evidence& evidence, const Binary& binary) {
  const Target& target = evidence.inventory.target;
  const std::string& path = evidence.path(binary.file);
  const std::string python = linked_python(binary);
  if (!python.empty() && python != python_dll_name(target)) return fmt::format("imports {}", python);
  if (!extension_tag(path).empty() && !ends_with_ignoring_case(path, extension_suffix(target)) &&
      exports_module(binary)) {
    return fmt::format("is named for {}", extension_tag(path));
  }
  return {};
}

/// Builds of one module for several Pythons differ only in their tags, folders and digits.
using Module = std::pair<DistributionId, std::string>;
Module module_of(const Evidence& evidence, FileId file) {
  const std::string_view name = evidence.name(file);
  return {evidence.owner(file), stable_name(name.substr(0, name.find('.')))};
}

struct Builds {
  std::set<Module> fitting;
  std::multiset<Module> others;
};

Builds builds_of_modules(const Evidence& evidence) {
  Builds builds;
  for (const Binary& binary : evidence.binaries) {
    if (disagreement(evidence, binary).empty()) {
      builds.fitting.insert(module_of(evidence, binary.file));
    } else {
      builds.others.insert(module_of(evidence, binary.file));
    }
  }
  return builds;
}

bool has_source_twin(const Evidence& evidence, FileId file) {
  const std::string& path = evidence.path(file);
  const std::string source =
      fold_case(path.substr(0, path.find('.', path.size() - evidence.name(file).size())) + ".py");
  return std::ranges::binary_search(evidence.inventory.files, source, {},
                                    [](const File& other) { return fold_case(other.path); });
}

/// Empty if the file does no harm.
std::optional<Severity> severity_of(const Evidence& evidence, FileId file, const Builds& builds) {
  if (evidence.usage.need_of(file) == Need::required) return Severity::error;
  const Module module = module_of(evidence, file);
  if (builds.fitting.contains(module)) return std::nullopt;
  if (!is_pyd(evidence.path(file))) return Severity::note;
  // Python falls back on the source, and a set of builds may well leave out the version that was assumed.
  const bool is_one_of_many = builds.others.count(module) > 1 && promises_many_pythons(evidence, file, false);
  return has_source_twin(evidence, file) || is_one_of_many ? Severity::warning : Severity::error;
}

Findings check_wrong_python(const Evidence& evidence) {
  const Builds builds = builds_of_modules(evidence);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const FileId file = binary.file;
    if (const std::string problem = disagreement(evidence, binary); !problem.empty()) {
      const std::optional<Severity> severity = severity_of(evidence, file, builds);
      if (!severity) continue;
      findings.push_back(evidence.about(
          file, *severity,
          fmt::format("{} {}, but is installed for Python {} on {}", evidence.label(file), problem,
                      name_of(evidence.inventory.target.python), platform_tag(evidence.inventory.target.machine))));
    } else if (promises_many_pythons(evidence, file, true) && !linked_python(binary).empty() &&
               !builds.others.contains(module_of(evidence, file))) {
      findings.push_back(evidence.about(file, limited_by(evidence.usage.need_of(file), Severity::error),
                                        fmt::format("{} imports {}, but the tag abi3 promises later Pythons too",
                                                    evidence.label(file), linked_python(binary))));
    }
  }
  return findings;
}

}  // namespace

extern const Rule wrong_python{
    .info = {.id = "wrong-python",
             .severity = Severity::error,
             .summary = "An extension is built for another Python than the wheel's tags say.",
             .details =
                 "Its suffix or its python3XY.dll names another version, or an abi3 wheel links one version instead of "
                 "python3.dll. A stray build is harmless if another build of the module fits, and a warning if Python "
                 "can fall back on its source. The suffix of a .pyd that is a plain library does not matter.",
             .symptom = "The import fails with ModuleNotFoundError, or with WinError 126 for the other Python's DLL.",
             .fix = "Build each wheel in a clean folder with its own Python. For abi3, define Py_LIMITED_API."},
    .check = check_wrong_python};

}  // namespace dllscope::rules
