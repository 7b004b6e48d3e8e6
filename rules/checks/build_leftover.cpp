#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::uint64_t smallest_leftover = mib;

/// Empty for a file that may be wanted.
std::string_view leftover_kind(const Evidence& evidence, FileId file) {
  for (const Portion& portion : evidence.analysis.ledger.portions_of(file)) {
    if (portion.kind == ContentKind::static_library) return "static library";
    if (portion.kind == ContentKind::pdb) return "program database";
  }
  return ends_with_ignoring_case(evidence.path(file), ".exp") ? "linker's export file" : "";
}

Findings check_build_leftover(const Evidence& evidence) {
  const std::vector<File>& files = evidence.inventory.files;
  std::vector<FileId> leftovers;
  for (FileId file = 0; file < files.size(); ++file) {
    if (files[file].size >= smallest_leftover && !leftover_kind(evidence, file).empty()) leftovers.push_back(file);
  }
  std::ranges::stable_sort(leftovers, std::greater{}, [&](FileId file) { return files[file].size; });

  Findings findings;
  for (const FileId file : leftovers) {
    std::string message = fmt::format("{} is a {} of {}", evidence.label(file), leftover_kind(evidence, file),
                                      format_size(files[file].size));
    if (files[file].download_size)
      message += fmt::format(", {} of the download", format_size(*files[file].download_size));
    findings.push_back(evidence.about(file, Severity::warning, std::move(message)));
    findings.back().wasted = files[file].size;
  }
  return findings;
}

}  // namespace

extern const Rule build_leftover{
    .info = {.id = "build-leftover",
             .severity = Severity::warning,
             .summary = "A static library, program database or export file of 1 MiB or more is shipped.",
             .details = "Nothing loads these at run time. The contents decide: an import library is wanted by those "
                        "who build against the package, however large, and a .pdb file may be a protein structure.",
             .symptom = "A larger download and installation.",
             .fix = "Leave the file out of the package, or publish it in a separate one for developers.",
             .bad = "pkg/_core.pyd\n"
                    "pkg/_core.pdb\n"
                    "pkg/lib/engine_static.lib",
             .good = "pkg/_core.pyd"},
    .check = check_build_leftover};

}  // namespace dllscope::rules
