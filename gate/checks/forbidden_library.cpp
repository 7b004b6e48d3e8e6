#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "gate/gate_rules.hpp"
#include "gate/library_limits.hpp"

namespace dllscope::gate {
namespace {

/// One finding for each version in each distribution. `fault` ends the sentence.
void report_copies(Findings& findings, std::span<const Library* const> copies, const Inventory& inventory,
                   Severity severity, std::string_view fault) {
  std::map<std::pair<std::string, DistributionId>, std::size_t> positions;
  for (const Library* copy : copies) {
    const File& file = inventory.files[copy->file];
    const auto [position, is_new] =
        positions.try_emplace({name_and_version(*copy), file.distribution}, findings.size());
    if (!is_new) {
      findings[position->second].other_paths.push_back(file.path);
      continue;
    }
    const std::string_view verb = copy->linkage == Linkage::dll ? "is" : "holds";
    findings.push_back(filed_under(
        forbidden_library,
        {.severity = severity,
         .path = file.path,
         .message = fmt::format("{} {} {}, {}", inventory.short_path(copy->file), verb, name_and_version(*copy), fault),
         .subject = qualified_name(*copy),
         .distribution = std::string(inventory.owner_name(copy->file))}));
  }
}

/// Of a library's several DLLs, often only one shows the version. It speaks for the others of its distribution.
std::vector<const Library*> of_unknown_version(std::vector<const Library*> copies, const Inventory& inventory) {
  const auto family_of = [&](const Library* copy) {
    return std::pair(copy->name, inventory.files[copy->file].distribution);
  };
  std::set<std::pair<std::string, DistributionId>> shown;
  for (const Library* copy : copies) {
    if (copy->linkage == Linkage::dll && !copy->version.empty()) shown.insert(family_of(copy));
  }
  std::erase_if(copies, [&](const Library* copy) {
    return !copy->version.empty() || (copy->linkage == Linkage::dll && shown.contains(family_of(copy)));
  });
  return copies;
}

}  // namespace

Findings check_libraries(const Analysis& analysis, const Policy& policy) {
  const Inventory& inventory = *analysis.inventory;
  Findings findings;
  for (const LibraryLimit& limit : policy.libraries) {
    std::vector<const Library*> copies = copies_under(limit, analysis);
    const std::string place = limit.source.describe();
    if (limit.lowest_version.empty()) {
      report_copies(findings, copies, inventory, Severity::error, fmt::format("which is forbidden ({})", place));
      continue;
    }
    report_copies(findings, of_unknown_version(copies, inventory), inventory, Severity::warning,
                  fmt::format("and does not show whether that is at least {} ({})", limit.lowest_version, place));
    std::erase_if(copies, [&](const Library* copy) {
      return copy->version.empty() || !is_older(copy->version, limit.lowest_version);
    });
    report_copies(findings, copies, inventory, Severity::error,
                  fmt::format("which is older than {} ({})", limit.lowest_version, place));
  }
  return findings;
}

const Rule forbidden_library{
    .info = {
        .id = "forbidden-library",
        .severity = Severity::error,
        .summary = "A binary is or holds a library that you have forbidden, or too old a version of one.",
        .details = "It counts every copy that `dllscope libraries` finds, loaded or not. Where a lowest version is "
                   "set and the file shows none, it is a warning. A baseline never excuses one.",
        .symptom = "Users get the licence or the known faults that the setting was meant to keep out.",
        .fix = "Build without the library, or against a later version. `dllscope libraries -v` gives the evidence.",
        .bad = "vcpkg install ffmpeg[x264]    # with forbid = [\"x264\"]",
        .good = "vcpkg install ffmpeg[openh264]"}};

}  // namespace dllscope::gate
