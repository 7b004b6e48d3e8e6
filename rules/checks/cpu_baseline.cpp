// AVX-512 code is sound if something tests the processor before it runs. The test may stand in the binary itself, in
// one that links it, or in a neighbour that picks one of several builds. Only the first can be seen for sure.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "analyzer/base/parallel.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// A build that says which processor it is for is there to be picked.
bool is_named_for_processor(std::string_view path) {
  static constexpr std::array<std::string_view, 5> names{"*avx512*", "*avx?512*", "*avx10*", "*skylake*",
                                                         "*x86?64?v4*"};
  return matches_any(names, path);
}

std::vector<FileId> binaries_to_search(const Evidence& evidence) {
  std::vector<FileId> files;
  for (const Binary& binary : evidence.binaries) {
    const FileId file = binary.file;
    if (evidence.is_judged(file) && evidence.usage.need_of(file) != Need::idle &&
        !is_named_for_processor(evidence.label(file)))
      files.push_back(file);
  }
  return files;
}

bool importer_tests_processor(const Evidence& evidence, FileId file) {
  return std::ranges::any_of(evidence.importers_of(evidence.name(file)),
                             [&](FileId importer) { return evidence.catalog.startup().tests_processor(importer); });
}

bool neighbour_tests_processor(const Evidence& evidence, FileId file) {
  return std::ranges::any_of(evidence.binaries, [&](const Binary& other) {
    return evidence.owner(other.file) == evidence.owner(file) && evidence.catalog.startup().tests_processor(other.file);
  });
}

Findings check_cpu_baseline(const Evidence& evidence) {
  const std::vector<FileId> files = binaries_to_search(evidence);
  const std::vector<UntestedCode> found =
      parallel_map(files.size(), [&](std::size_t at) { return evidence.catalog.startup().untested_avx512(files[at]); });
  Findings findings;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const FileId file = files[at];
    const auto [instructions, is_reached_at_start] = found[at];
    if (instructions == 0 || importer_tests_processor(evidence, file)) continue;
    const Need need = evidence.usage.need_of(file);
    const bool may_be_picked = neighbour_tests_processor(evidence, file);
    if (may_be_picked && need != Need::required) continue;
    const Severity severity = is_reached_at_start && !may_be_picked ? Severity::error : Severity::warning;
    const std::string message = fmt::format("{} holds AVX-512 instructions{}, and never tests the processor",
                                            evidence.label(file), is_reached_at_start ? " in its start-up code" : "");
    findings.push_back(evidence.about(file, limited_by(need, severity), message, "AVX-512"));
  }
  return findings;
}

}  // namespace

extern const Rule cpu_baseline{
    .info = {.id = "cpu-baseline",
             .severity = Severity::error,
             .summary = "A binary uses AVX-512, and never tests whether the processor has it.",
             .details =
                 "Most desktop processors lack AVX-512. The code of x64 extensions, and of the DLLs that an import "
                 "needs, is searched. A binary passes if it or one that links it tests the processor, or if its "
                 "path names the instruction set. It is an error if start-up code leads to the instructions and "
                 "no binary of the distribution tests the processor, and otherwise a warning. Any test counts, "
                 "so a binary that tests for one part of its code passes for all of it.",
             .symptom = "On most machines Python dies with 0xC000001D, \"Illegal instruction\".",
             .fix = "Do not build releases for the build machine's processor, as -march=native and Zig's default do. "
                    "Name a baseline, and pick faster kernels at run time.",
             .bad = "clang -O2 -march=native -shared geo.c -o _geo.pyd",
             .good = "clang -O2 -march=x86-64-v2 -shared geo.c -o _geo.pyd"},
    .check = check_cpu_baseline,
    .needs = {Fact::instruction_sets},
    .merges = true};

}  // namespace dllscope::rules
