#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/model/stable_name.hpp"
#include "gate/gate_rules.hpp"

namespace dllscope::gate {

Findings check_lost_binaries(const Comparison& comparison, const Snapshot& before, const Snapshot& after) {
  // Builds for other machines differ in their runtimes and libraries by nature.
  if (before.machine != after.machine || before.is_for_pypy() != after.is_for_pypy()) return {};
  StringSet added;
  for (const FileChange& change : comparison.files) {
    if (!change.size.before) added.insert(stable_name(file_name(change.size.name)));
  }
  Findings findings;
  for (const FileChange& change : comparison.files) {
    const std::string& path = change.size.name;
    const bool is_extension = ends_with_ignoring_case(path, ".pyd");
    if (change.size.after || !(is_extension || ends_with_ignoring_case(path, ".dll"))) continue;
    if (added.contains(stable_name(file_name(path)))) continue;
    findings.push_back(
        filed_under(lost_binary, {.path = path,
                                  .message = fmt::format("The {} {} of {} is gone", is_extension ? "extension" : "DLL",
                                                         file_name(path), before.name)}));
  }
  return findings;
}

const Rule lost_binary{
    .info = {
        .id = "lost-binary",
        .severity = Severity::warning,
        .summary = "An extension or a DLL of the earlier release is gone.",
        .details = "`diff` finds it, and `check` with a baseline. A file that moved, or whose name changed only "
                   "in a version, a tag or a hash, is not lost.",
        .symptom = "A feature is missing, or the package falls back on slower Python code without a word.",
        .fix = "Look in the build's log for an optional part that failed. If the loss is meant, renew the baseline.",
        .bad = "1.0    codec/_speedups.cp312-win_amd64.pyd\n1.1    no such file",
        .good = "1.0    codec/_speedups.cp312-win_amd64.pyd\n1.1    codec/_speedups.cp312-win_amd64.pyd"}};

}  // namespace dllscope::gate
