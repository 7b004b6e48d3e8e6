#include <algorithm>

#include <fmt/format.h>

#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// A second copy under the same name is mapped by its path, and nothing binds to it.
bool is_spare_copy(const Evidence& evidence, FileId file, const std::vector<FileId>& earlier) {
  return std::ranges::any_of(
             earlier, [&](FileId other) { return equal_ignoring_case(evidence.name(other), evidence.name(file)); }) &&
         std::ranges::none_of(evidence.usage.bindings, [file](const Binding& binding) {
           return binding.load != nullptr && binding.link.resolution.file == file;
         });
}

std::vector<FileId> runtimes_in(const Evidence& evidence, const Load& load) {
  std::vector<FileId> runtimes;
  for (const Image& image : load.images) {
    if (image.certainty == Certainty::possible || !has_role(evidence.path(image.file), Role::exclusive_openmp))
      continue;
    if (only_forwards(*evidence.binaries.find(image.file)) || is_spare_copy(evidence, image.file, runtimes)) continue;
    runtimes.push_back(image.file);
  }
  return runtimes;
}

Findings check_openmp_conflict(const Evidence& evidence) {
  Findings findings;
  for (const Load& load : evidence.analysis.loads) {
    const std::vector<FileId> runtimes = runtimes_in(evidence, load);
    if (runtimes.size() < 2) continue;
    std::vector<std::string> paths;
    for (const FileId runtime : runtimes) paths.emplace_back(evidence.label(runtime));
    const auto judged =
        std::find_if(runtimes.rbegin(), runtimes.rend(), [&](FileId file) { return evidence.is_judged(file); });
    if (judged == runtimes.rend()) continue;
    findings.push_back(evidence.about(
        *judged, Severity::warning,
        fmt::format("{} loads {} OpenMP runtimes: {}", load.statement, runtimes.size(), list_of(paths))));
  }
  return findings;
}

}  // namespace

extern const Rule openmp_conflict{
    .info = {.id = "openmp-conflict",
             .severity = Severity::warning,
             .summary = "One import loads two copies of Intel's or LLVM's OpenMP runtime.",
             .details = "libiomp5md, libomp and libomp140, hashed or not, are builds of one code base, and each "
                        "refuses to start beside another. Microsoft's vcomp140 beside them is harmless. A runtime that "
                        "only forwards does not count, nor does a second copy of one name that nothing binds to.",
             .symptom = "Once both have run parallel code, the process aborts with \"OMP: Error #15\".",
             .fix = "Link all libraries to one runtime, and take it from a requirement instead of bundling it.",
             .bad = "pkg/_solve.pyd    imports libiomp5md.dll\n"
                    "pkg/_search.pyd   imports libomp.dll",
             .good = "pkg/_solve.pyd    imports libiomp5md.dll\n"
                     "pkg/_search.pyd   imports libiomp5md.dll"},
    .check = check_openmp_conflict};

}  // namespace dllscope::rules
