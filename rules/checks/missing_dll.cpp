#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::string_view usual_fix =
    "Ship the DLL or link it statically. If your users must install it themselves, list it under assume-dlls.";

/// The imports of one file that fail for one cause.
using Lack = std::vector<const Binding*>;

/// Each DLL that a required file lacks is a cause. For any other file, all that it lacks are one: some optional
/// product is not installed.
std::vector<Lack> lacks_of(const std::vector<const Binding*>& bindings) {
  std::vector<Lack> lacks;
  std::map<std::tuple<FileId, EdgeKind, std::string>, std::size_t> positions;
  for (const Binding* binding : bindings) {
    const bool stands_alone = binding->need == Need::required && binding->fault == Fault::absent;
    const std::string cause = stands_alone ? binding->link.name : binding->link.resolution.requirement;
    const auto [found, is_new] = positions.try_emplace({binding->file, binding->link.kind, cause}, lacks.size());
    if (is_new) lacks.emplace_back();
    lacks[found->second].push_back(binding);
  }
  return lacks;
}

/// `tail` goes on from "a.pyd imports b.dll and c.dll, ".
Finding about_lack(const Evidence& evidence, const Lack& lack, Severity severity, std::string_view tail) {
  constexpr std::size_t most_names = 8;
  std::vector<std::string> dlls;
  for (const Binding* binding : lack) dlls.emplace_back(file_name(binding->link.name));
  std::ranges::sort(dlls);
  const Binding& first = *lack.front();
  Finding finding = evidence.about(
      first, severity,
      fmt::format("{} {} {}, {}", evidence.label(first.file), verb_of(first.link), list_of(dlls, most_names), tail));
  finding.subject = fold_case(join(dlls, " "));
  return finding;
}

/// A requirement that is not known to bring the DLL may still do so.
std::string fix_for(const Evidence& evidence, FileId file) {
  const DistributionId owner = evidence.owner(file);
  const std::vector<std::string> unscanned =
      owner == no_distribution ? std::vector<std::string>{} : evidence.inventory.absent_requirements(owner);
  if (unscanned.empty()) return std::string(usual_fix);
  return fmt::format("{} If a requirement ships it, pass that with --with. Not scanned: {}.", usual_fix,
                     list_of(unscanned));
}

Finding absent(const Evidence& evidence, const Lack& lack) {
  const Link& link = lack.front()->link;
  if (lack.size() == 1 && has_role(link.name, Role::studio_only)) {
    Finding finding = about_lack(evidence, lack, Severity::error, "which only Visual Studio installs");
    finding.fix = "Build with /openmp instead of /openmp:llvm, or link an OpenMP runtime that you ship.";
    return finding;
  }
  if (evidence.inventory.kind == InputKind::binary) {
    return about_lack(evidence, lack, Severity::warning, "which its own folder lacks, and no other was scanned");
  }
  Finding finding =
      about_lack(evidence, lack, Severity::error, "which neither the package, Windows nor Python supplies");
  if (link.kind == EdgeKind::delay_import) finding.symptom = "The process crashes at the first call into that DLL.";
  finding.fix = fix_for(evidence, lack.front()->file);
  return finding;
}

Finding unscanned_in_conda(const Evidence& evidence, const Lack& lack) {
  Finding finding = about_lack(evidence, lack, Severity::warning,
                               fmt::format("which may come from a dependency that was not scanned: {}",
                                           list_of(evidence.inventory.absent_requirements())));
  finding.symptom = "Nothing, if one of them brings the DLL. Otherwise WinError 126.";
  finding.fix = "To settle it, pass a prefix that has the dependencies with --with.";
  return finding;
}

Finding unscanned(const Evidence& evidence, const Lack& lack) {
  if (evidence.inventory.kind == InputKind::conda_packages) return unscanned_in_conda(evidence, lack);
  const std::string& requirement = lack.front()->link.resolution.requirement;
  Finding finding =
      about_lack(evidence, lack, Severity::warning,
                 fmt::format("which should come from {}, a requirement that was not scanned", requirement));
  finding.symptom = fmt::format("Nothing, if {} brings the DLL. Otherwise WinError 126.", requirement);
  finding.fix = fmt::format("To settle it, add --resolve, or pass the wheel of {} with --with.", requirement);
  return finding;
}

Findings check_missing_dll(const Evidence& evidence) {
  Findings findings;
  for (const Lack& lack : lacks_of(evidence.bindings_with(Fault::absent))) findings.push_back(absent(evidence, lack));
  for (const Lack& lack : lacks_of(evidence.bindings_with(Fault::unscanned)))
    findings.push_back(unscanned(evidence, lack));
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
                 "declared requirement which was left out of the scan gets a warning. An API set that Windows does not "
                 "have is missing. So is a DLL of the package that a function loads by a constant path; that is a "
                 "warning if the package has other compiled code that works. Such functions are tried in up to 24 "
                 "packages. Severity follows reach.",
             .symptom = "The load fails with WinError 126, \"The specified module could not be found\".",
             .fix = usual_fix,
             .bad = "pkg/_core.pyd   imports zlib1.dll",
             .good = "pkg/_core.pyd   imports zlib1.dll\n"
                     "pkg/zlib1.dll"},
    .check = check_missing_dll,
    .merges = true};

}  // namespace dllscope::rules
