#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

Findings check_unused_openmp(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const FileId file = binary.file;
    if (!has_role(evidence.path(file), Role::openmp) || evidence.is_linked(file)) continue;
    const bool may_have_users = evidence.is_outside_site_packages(file) || evidence.links_unscanned(file);
    const bool is_telling = has_role(evidence.path(file), Role::exclusive_openmp) && !may_have_users;
    findings.push_back(evidence.about(file, is_telling ? Severity::warning : Severity::note,
                                      fmt::format("{} is shipped, but no {}binary imports it", evidence.label(file),
                                                  may_have_users ? "scanned " : "")));
  }
  return findings;
}

}  // namespace

extern const Rule unused_openmp{
    .info = {.id = "unused-openmp",
             .severity = Severity::warning,
             .summary = "An OpenMP runtime is shipped, and nothing imports it.",
             .details =
                 "No import, delay import or forwarder names it, which suggests that the build picked another runtime "
                 "than the one that was meant. Being loaded by a loop over a folder is no use. It is a note for vcomp, "
                 "for a runtime outside site-packages, and where a requirement that was not scanned may use it.",
             .symptom = "Code runs on one thread, or on another runtime than the one that was tested.",
             .fix = "Find out which runtime the build linked. If that one is right, stop shipping this file.",
             .bad = "pkg/_core.pyd   imports vcomp140.dll\n"
                    "pkg/libiomp5md.dll",
             .good = "pkg/_core.pyd   imports libiomp5md.dll\n"
                     "pkg/libiomp5md.dll"},
    .check = check_unused_openmp};

}  // namespace dllscope::rules
