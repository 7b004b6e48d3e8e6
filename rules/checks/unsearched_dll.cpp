#include <unordered_set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/loader/process.hpp"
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

/// A binary's own flags replace those of the load for its imports.
void blame_load_flags(const Evidence& evidence, const Binding& binding, Finding& finding) {
  constexpr std::uint32_t usual = loader::load_flags::search_default_dirs | loader::load_flags::search_dll_load_dir;
  if (binding.link.kind != EdgeKind::import_table || binding.link.importer == no_file) return;
  const std::uint16_t flags = evidence.binaries.find(binding.link.importer)->dependent_load_flags;
  if (flags == 0 || (flags & usual) == usual) return;
  finding.message += fmt::format(", since the importer was linked with /DEPENDENTLOADFLAG:{:#x}", flags);
  finding.fix = "Link it without /DEPENDENTLOADFLAG, or clear that field of its load configuration.";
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
    blame_load_flags(evidence, *binding, finding);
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
                 "another package registers counts, and so do a private assembly and a DLL that is loaded already. "
                 "Severity follows reach, "
                 "and it is a warning if no analysed import fails and another one could have loaded the DLL first.",
             .symptom = "The load fails with WinError 126, \"The specified module could not be found\".",
             .fix =
                 "Call os.add_dll_directory for that folder before the import, or move the DLL beside the extension.",
             .bad = "# pkg/_core.pyd imports pkg/lib/engine.dll\n"
                    "from . import _core",
             .good = "import os\n"
                     "os.add_dll_directory(os.path.join(os.path.dirname(__file__), \"lib\"))\n"
                     "from . import _core"},
    .check = check_unsearched_dll,
    .merges = true};

}  // namespace dllscope::rules
