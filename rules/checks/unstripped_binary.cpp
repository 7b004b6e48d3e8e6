#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::uint64_t most_debug_data = mib;

/// Intel's compiler leaves a .debug_o section, which is no DWARF and which strip does not remove.
bool is_dwarf(const Section& section) {
  return (section.name.starts_with(".debug_") && section.name != ".debug_o") || section.name.starts_with(".zdebug_");
}

Findings check_unstripped_binary(const Evidence& evidence) {
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    std::uint64_t size = binary.coff_symbols.size;
    for (const Section& section : binary.sections) size += is_dwarf(section) ? section.file_size : 0;
    if (size < most_debug_data) continue;
    findings.push_back(evidence.about(
        binary.file, Severity::note,
        fmt::format("{} holds {} of symbols and debug data", evidence.label(binary.file), format_size(size))));
    findings.back().wasted = size;
  }
  return findings;
}

}  // namespace

extern const Rule unstripped_binary{
    .info = {.id = "unstripped-binary",
             .severity = Severity::note,
             .summary = "A binary holds 1 MiB or more of COFF symbols and DWARF.",
             .details = "MinGW's linker keeps them in the file, where Microsoft's writes a separate .pdb.",
             .symptom = "A larger download and installation.",
             .fix = "Link with -s, or run strip on the file before it is repaired or signed.",
             .bad = "gcc -g -shared engine.c -o engine.dll",
             .good = "gcc -s -shared engine.c -o engine.dll"},
    .check = check_unstripped_binary};

}  // namespace dllscope::rules
