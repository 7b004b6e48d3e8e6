#include <algorithm>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/table.hpp"
#include "embedded/library_families.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The parts that the head's strings name and the environment lacks.
std::vector<std::string> absent_named_parts(const Evidence& evidence, const Binary& head, std::string_view pattern) {
  std::vector<std::string> absent;
  if (!head.markers || evidence.importers_of(evidence.name(head.file)).empty()) return absent;
  for (const std::string& name : head.markers->dll_names) {
    if (matches_wildcard(pattern, name) && evidence.catalog.named(name).empty()) absent.push_back(name);
  }
  return absent;
}

std::vector<std::string> absent_any_part(const Evidence& evidence, std::string_view pattern) {
  const bool is_there = std::ranges::any_of(evidence.binaries, [&](const Binary& binary) {
    return matches_wildcard(pattern, plain_dll_name(evidence.path(binary.file)));
  });
  return is_there ? std::vector<std::string>{} : std::vector{std::string(pattern)};
}

Findings check_incomplete_family(const Evidence& evidence) {
  const std::vector<TableRow> families = read_table(embedded::library_families(), 4);
  Findings findings;
  for (const Binary& binary : evidence.binaries) {
    const std::string name = plain_dll_name(evidence.path(binary.file));
    for (const TableRow& family : families) {
      if (!matches_wildcard(family[0], name)) continue;
      const std::vector<std::string> absent =
          family[1] == "named" ? absent_named_parts(evidence, binary, family[2]) : absent_any_part(evidence, family[2]);
      if (absent.empty()) continue;
      findings.push_back(evidence.about(binary.file, Severity::warning,
                                        fmt::format("{} is shipped without {}, which it loads by name",
                                                    evidence.label(binary.file), list_of(absent))));
    }
  }
  return findings;
}

}  // namespace

extern const Rule incomplete_family{
    .info = {.id = "incomplete-family",
             .severity = Severity::warning,
             .summary = "A library is shipped without the parts that it loads by name.",
             .details = "Repair tools follow import tables, so they copy cuDNN's dispatcher without its "
                        "cudnn_*64_N.dll parts, or mkl_rt without mkl_core. The parts of cuDNN are taken from the "
                        "dispatcher's own strings. MKL's MPI and PGI parts are optional.",
             .symptom = "The import works, and the process ends at the first real call with a message about a DLL.",
             .fix = "Ship the parts too, or ship none of the family and require the package that has it.",
             .bad = "pkg.libs/mkl_rt.2.dll",
             .good = "pkg.libs/mkl_rt.2.dll\n"
                     "pkg.libs/mkl_core.2.dll\n"
                     "pkg.libs/mkl_intel_thread.2.dll\n"
                     "pkg.libs/mkl_avx2.2.dll"},
    .check = check_incomplete_family,
    .needs = {Fact::binary_strings}};

}  // namespace dllscope::rules
