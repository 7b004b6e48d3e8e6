#include <unordered_set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The DLLs that load in some other way. An earlier import may have mapped them.
std::unordered_set<FileId> found_elsewhere(const Evidence& evidence) {
  std::unordered_set<FileId> found;
  for (const Binding& binding : evidence.usage.bindings) {
    if (binding.need != Need::idle && binding.fault == Fault::none) found.insert(binding.link.resolution.file);
  }
  return found;
}

Findings check_unsearched_dll(const Evidence& evidence) {
  const std::unordered_set<FileId> found = found_elsewhere(evidence);
  Findings findings;
  for (const Binding* binding : evidence.bindings_with(Fault::unsearched)) {
    const std::string_view folder = parent_folder(evidence.label(binding->provider));
    // Where no statement fails, the order in which the package's modules are meant to be imported is unknown.
    const bool may_be_loaded =
        binding->load == nullptr && (found.contains(binding->provider) || is_pyd(evidence.path(binding->provider)));
    Finding& finding = findings.emplace_back(
        evidence.about(*binding, may_be_loaded ? Severity::warning : Severity::error,
                       fmt::format("{} {} {}, which lies in {}, where Windows does not look",
                                   evidence.label(binding->file), verb_of(binding->link), file_name(binding->link.name),
                                   folder.empty() ? "the top folder" : folder)));
    if (binding->link.kind == EdgeKind::delay_import) {
      finding.symptom =
          "The process crashes at the first call into that DLL, unless a hook or other code has loaded it.";
      finding.fix =
          "Load the DLL by its full path before that call. The delay-load helper ignores os.add_dll_directory.";
    }
  }
  return findings;
}

}  // namespace

extern const Rule unsearched_dll{
    .info = {.id = "unsearched-dll",
             .severity = Severity::error,
             .summary = "A DLL is shipped, but in a folder that Windows does not search.",
             .details =
                 "Since Python 3.8, an extension's DLLs are looked for beside it, beside python.exe, in folders "
                 "registered with os.add_dll_directory and in System32, but not on PATH. A folder that a .pth file or "
                 "another package registers counts, and so does a DLL that is loaded already. Severity follows reach, "
                 "and it is a warning if no analysed import fails and another one could have loaded the DLL first.",
             .symptom = "The load fails with WinError 126, \"The specified module could not be found\".",
             .fix =
                 "Call os.add_dll_directory for that folder before the import, or move the DLL beside the extension."},
    .check = check_unsearched_dll,
    .merges = true};

}  // namespace dllscope::rules
