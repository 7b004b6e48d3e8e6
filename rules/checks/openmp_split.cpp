#include <algorithm>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// A runtime that only forwards is another name for its target.
bool is_alias(const Evidence& evidence, std::string_view dll) {
  return std::ranges::any_of(evidence.catalog.named(dll),
                             [&](FileId file) { return only_forwards(*evidence.binaries.find(file)); });
}

Findings check_openmp_split(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    std::vector<std::string> runtimes;
    for (const Import& import : binary.imports) {
      if (has_role(import.name, Role::openmp) && !is_alias(evidence, import.name))
        runtimes.push_back(fold_case(import.name));
    }
    std::ranges::sort(runtimes);
    runtimes.erase(std::ranges::unique(runtimes).begin(), runtimes.end());
    if (runtimes.size() < 2) continue;
    findings.push_back(evidence.about(
        binary.file, Severity::error,
        fmt::format("{} divides its OpenMP calls between {}", evidence.label(binary.file), list_of(runtimes))));
  }
  return findings;
}

}  // namespace

extern const Rule openmp_split{
    .info = {.id = "openmp-split",
             .severity = Severity::error,
             .summary = "One binary imports from two OpenMP runtimes.",
             .details =
                 "The linker took some functions from one import library and the rest from another. Parallel regions "
                 "then run in one runtime, while omp_get_thread_num and its kin ask the other. The DLLs' names decide, "
                 "as the symbols may be ordinals, and Intel's runtime exports Microsoft's names too.",
             .symptom = "Thread counts are ignored and every thread believes that it is the first, so code is slow or "
                        "gives wrong results.",
             .fix = "Link one OpenMP import library, and keep the compiler's out with /NODEFAULTLIB:vcomp.",
             .bad = "cl /openmp core.cpp /link libomp.lib",
             .good = "cl /openmp core.cpp /link libiomp5md.lib /NODEFAULTLIB:vcomp"},
    .check = check_openmp_split};

}  // namespace dllscope::rules
