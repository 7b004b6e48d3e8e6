#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::uint64_t most_writable = 32 * mib;

Findings check_writable_sections(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    std::uint64_t total = 0;
    const Section* largest = nullptr;
    for (const Section& section : binary.sections) {
      if (!section.writable || section.shared) continue;
      total += section.virtual_size;
      if (largest == nullptr || section.virtual_size > largest->virtual_size) largest = &section;
    }
    if (largest == nullptr || total < most_writable) continue;
    findings.push_back(
        evidence.about(binary.file, Severity::warning,
                       fmt::format("{} has {} of writable sections, of which {} is {}", evidence.label(binary.file),
                                   format_size(total), largest->name, format_size(largest->virtual_size))));
  }
  return findings;
}

}  // namespace

extern const Rule writable_sections{
    .info = {.id = "writable-sections",
             .severity = Severity::warning,
             .summary = "A binary's writable sections reach 32 MiB.",
             .details = "Windows charges every process for all of a writable section, whether or not it is written. "
                        "The usual cause is the .nv_fatb section of an old CUDA toolkit. The section's flags decide, "
                        "not its name, and shared sections do not count.",
             .symptom =
                 "With many worker processes, the load fails with WinError 1455, \"The paging file is too small\".",
             .fix = "Build with CUDA 11.7 or later, whose device code is read-only. Make large tables const, and "
                    "allocate large buffers at run time.",
             .bad = "static float weights[16 << 20] = {0.5f, /* ... */};",
             .good = "static const float weights[16 << 20] = {0.5f, /* ... */};"},
    .check = check_writable_sections};

}  // namespace dllscope::rules
