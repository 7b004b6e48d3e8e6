#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

// From toolset 14.40, std::mutex is constructed without a call to _Mtx_init_in_situ. An older runtime's _Mtx_lock
// expects the table pointer which that call stored, and follows a null pointer.
constexpr std::pair first_new_toolset{14, 40};

bool imports_symbol(const Import& import, std::string_view name) {
  return std::ranges::find(import.symbols, name, &ImportedSymbol::name) != import.symbols.end();
}

/// Versions alone mislead, as many binaries lock nothing. So do symbols alone, with an older linker.
bool needs_new_runtime(const Binary& binary, std::string_view dll) {
  if (std::pair<int, int>{binary.linker_major, binary.linker_minor} < first_new_toolset) return false;
  return std::ranges::any_of(binary.imports, [dll](const Import& import) {
    return equal_ignoring_case(import.name, dll) && imports_symbol(import, "_Mtx_lock") &&
           !imports_symbol(import, "_Mtx_init_in_situ");
  });
}

bool is_old_runtime(const Evidence& evidence, FileId file) {
  if (file == no_file || !has_role(evidence.path(file), Role::mutex_runtime)) return false;
  const std::vector<std::string_view> parts = split(evidence.binaries.find(file)->file_version, '.');
  if (parts.size() < 2) return false;
  std::pair version{0, 0};
  std::from_chars(parts[0].data(), parts[0].data() + parts[0].size(), version.first);
  std::from_chars(parts[1].data(), parts[1].data() + parts[1].size(), version.second);
  return version < first_new_toolset;
}

Finding mismatch(const Evidence& evidence, FileId importer, FileId runtime, Severity severity, std::string_view verb) {
  const Binary& binary = *evidence.binaries.find(importer);
  Finding finding = evidence.about(importer, severity,
                                   fmt::format("{} locks mutexes of toolset {}.{}, but {} {}, which is version {}",
                                               evidence.label(importer), binary.linker_major, binary.linker_minor, verb,
                                               evidence.label(runtime), evidence.binaries.find(runtime)->file_version),
                                   plain_dll_name(evidence.path(runtime)));
  if (!finding.chain.empty()) finding.chain.emplace_back(evidence.label(runtime));
  return finding;
}

/// Without a given order, any package may be imported first, and its runtime then serves all.
void check_other_orders(const Evidence& evidence, Findings& findings) {
  StringSet names;
  for (const Binary& runtime : evidence.binaries) {
    if (evidence.usage.need_of(runtime.file) != Need::required || !is_old_runtime(evidence, runtime.file)) continue;
    const std::string_view name = evidence.name(runtime.file);
    if (!names.insert(fold_case(name)).second) continue;
    for (const FileId importer : evidence.importers_of(name)) {
      if (evidence.owner(importer) == evidence.owner(runtime.file) ||
          !needs_new_runtime(*evidence.binaries.find(importer), name))
        continue;
      const Severity severity = limited_by(evidence.usage.need_of(importer), Severity::warning);
      findings.push_back(mismatch(evidence, importer, runtime.file, severity, "an earlier import may have loaded"));
    }
  }
}

Findings check_old_cxx_runtime(const Evidence& evidence) {
  Findings findings;
  for (const Binding& binding : evidence.usage.bindings) {
    const FileId runtime = binding.link.resolution.file;
    if (binding.link.importer == no_file || !is_old_runtime(evidence, runtime)) continue;
    if (!needs_new_runtime(*evidence.binaries.find(binding.file), binding.link.name)) continue;
    const Severity severity = binding.load != nullptr ? Severity::error : Severity::warning;
    findings.push_back(mismatch(evidence, binding.file, runtime, limited_by(binding.need, severity), "binds to"));
  }
  if (!evidence.analysis.statements_given) check_other_orders(evidence, findings);
  return findings;
}

}  // namespace

extern const Rule old_cxx_runtime{
    .info = {.id = "old-cxx-runtime",
             .severity = Severity::error,
             .summary = "A binary from a new compiler gets an old msvcp140.dll, and crashes on its first mutex.",
             .details = "The importer was linked by toolset 14.40 or later, takes _Mtx_lock without _Mtx_init_in_situ, "
                        "and binds to a shipped msvcp140.dll older than 14.40. The first copy loaded serves everyone, "
                        "so the order of imports decides. It is an error if an import makes that binding, and a "
                        "warning if some order could. A hashed runtime serves only importers of that name.",
             .symptom = "The import fails with WinError 1114, or Python dies of an access violation.",
             .fix = "Update the shipped msvcp140.dll and give it a hashed name, or compile with "
                    "_DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR. Importing the newer package first works around it.",
             .bad = "pkg/_core.pyd      linked by toolset 14.42\n"
                    "pkg/msvcp140.dll   version 14.28",
             .good = "pkg/_core.pyd                    linked by toolset 14.42\n"
                     "pkg.libs/msvcp140-8f141b44.dll   version 14.42"},
    .check = check_old_cxx_runtime,
    .merges = true};

}  // namespace dllscope::rules
