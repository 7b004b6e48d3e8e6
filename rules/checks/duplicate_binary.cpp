#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/loader/suppliers.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

constexpr std::uint64_t smallest_duplicate = 64 * kib;

bool is_from_conda(const Evidence& evidence, FileId file) {
  const DistributionId owner = evidence.owner(file);
  return owner != no_distribution && evidence.inventory.distributions[owner].installed_by_conda;
}

/// Each distribution needs its own copy of a Visual C++ runtime, under a name of its own.
bool is_private_runtime(const Evidence& evidence, FileId file, FileId kept) {
  const auto is_renamed = [&](FileId copy) {
    const std::string plain = plain_dll_name(evidence.path(copy));
    return !equal_ignoring_case(plain, evidence.name(copy)) &&
           loader::system_supplier(plain) == Supplier::redistributable;
  };
  return evidence.owner(file) != evidence.owner(kept) && (is_renamed(file) || is_renamed(kept));
}

Findings check_duplicate_binary(const Evidence& evidence) {
  Findings findings;
  for (const Duplicate& duplicate : evidence.analysis.duplicates) {
    if (duplicate.kind == DuplicateKind::same_name) continue;
    // The copy to keep is a dependency's, or the one that is needed most.
    const FileId kept = std::ranges::min(duplicate.files, {}, [&](FileId file) {
      return std::tuple(evidence.is_judged(file), evidence.usage.need_of(file));
    });
    for (const FileId file : duplicate.files) {
      const std::uint64_t size = evidence.inventory.files[file].size;
      if (file == kept || size <= smallest_duplicate || is_private_runtime(evidence, file, kept) ||
          (is_from_conda(evidence, file) && is_from_conda(evidence, kept)))
        continue;
      findings.push_back(
          evidence.about(file, Severity::warning,
                         fmt::format("{} ({}) is {} {}", evidence.label(file), format_size(size),
                                     duplicate.kind == DuplicateKind::identical ? "identical to" : "a renamed copy of",
                                     evidence.label(kept))));
      findings.back().wasted = size;
    }
  }
  return findings;
}

}  // namespace

extern const Rule duplicate_binary{
    .info = {.id = "duplicate-binary",
             .severity = Severity::warning,
             .summary = "A binary of more than 64 KiB is shipped twice.",
             .details = "The copies have equal bytes, or the same code, exports and imports once the hashes are taken "
                        "off the DLL names. The finding is on the copy that is needed less. conda's packages repeat "
                        "some libraries on purpose, and are let be. So is each distribution's renamed copy of a Visual "
                        "C++ runtime.",
             .symptom = "A larger download, and twice the memory if both copies load.",
             .fix = "Ship one copy. A build often installs a DLL to both bin and lib, or a repair tool copies one that "
                    "was there already.",
             .bad = "pkg/bin/engine.dll\n"
                    "pkg/lib/engine.dll",
             .good = "pkg/lib/engine.dll"},
    .check = check_duplicate_binary,
    .needs = {Fact::duplicates}};

}  // namespace dllscope::rules
