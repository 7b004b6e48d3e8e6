#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/units.hpp"
#include "analyzer/loader/builds.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/evidence/module_builds.hpp"
#include "rules/rule.hpp"

namespace dllscope::rules {
namespace {

/// The strays of one distribution.
struct Strays {
  std::vector<FileId> files;
  /// What they were built for.
  std::set<std::string> targets;
};

/// The system that a library's name tells. Some Windows libraries are named .so too.
std::string other_system_of(const Evidence& evidence, FileId file) {
  static constexpr std::array<std::string_view, 2> shared_objects{"*.so", "lib*.so.*"};
  const std::string_view name = evidence.name(file);
  const bool is_shared_object = matches_any(shared_objects, name);
  if (!is_shared_object && !ends_with_ignoring_case(name, ".dylib")) return {};
  if (evidence.binaries.find(file) != nullptr || evidence.inventory.files[file].size == 0) return {};
  return is_shared_object && name.find("darwin") == std::string_view::npos ? "Linux" : "macOS";
}

bool is_from_windows_wheel(const Evidence& evidence, FileId file) {
  if (evidence.owner(file) == no_distribution) return false;
  const std::vector<WheelTag>& tags = evidence.inventory.distributions[evidence.owner(file)].tags;
  return !tags.empty() &&
         std::ranges::all_of(tags, [](const WheelTag& tag) { return tag.platform.starts_with("win"); });
}

std::string built_for(const Evidence& evidence, const Binary& binary) {
  const std::string_view tag = loader::extension_tag(evidence.path(binary.file));
  if (!tag.empty()) return std::string(tag);
  const bool fits = fits_machine(binary, evidence.inventory.target.machine);
  return fits ? loader::linked_python(binary) : std::string(name_of(binary.machine));
}

/// Once it is installed, a wheel for many Pythons rightly holds builds that this one cannot use.
bool serves_other_pythons(const Evidence& evidence, const Binary& binary) {
  const DistributionId owner = evidence.owner(binary.file);
  if (owner == no_distribution || !fits_machine(binary, evidence.inventory.target.machine)) return false;
  const Distribution& distribution = evidence.inventory.distributions[owner];
  return !distribution.wheel &&
         std::ranges::any_of(distribution.tags, [](const WheelTag& tag) { return !tag.abi.starts_with("cp"); });
}

/// Without a build that fits, or where an import needs it, the file is a fault of another rule.
std::string stray_target_of(const Evidence& evidence, FileId file, const ModuleBuilds& builds) {
  const Binary* binary = evidence.binaries.find(file);
  if (binary == nullptr) return other_system_of(evidence, file);
  if (serves_other_pythons(evidence, *binary)) return {};
  const bool is_spare = builds.fitting(file) > 0 && evidence.usage.need_of(file) != Need::required;
  return is_spare && loader::is_stray_build(evidence.catalog, *binary) ? built_for(evidence, *binary) : "";
}

Finding about_strays(const Evidence& evidence, Strays strays) {
  const std::vector<File>& files = evidence.inventory.files;
  std::ranges::stable_sort(strays.files, std::greater{}, [&](FileId file) { return files[file].size; });
  Finding finding = evidence.about(strays.files.front(), Severity::warning, {});
  for (const FileId file : strays.files) {
    finding.wasted += files[file].size;
    if (file != strays.files.front()) finding.other_paths.push_back(files[file].path);
  }
  const std::vector<std::string> targets(strays.targets.begin(), strays.targets.end());
  finding.message = fmt::format("{} can never load: the wheel holds {} built for {}",
                                evidence.label(strays.files.front()), format_size(finding.wasted), list_of(targets));
  return finding;
}

Findings check_stray_build(const Evidence& evidence) {
  const ModuleBuilds builds(evidence);
  std::map<DistributionId, Strays> by_owner;
  for (FileId file = 0; file < evidence.inventory.files.size(); ++file) {
    std::string target = stray_target_of(evidence, file, builds);
    if (target.empty() || !is_from_windows_wheel(evidence, file)) continue;
    Strays& strays = by_owner[evidence.owner(file)];
    strays.files.push_back(file);
    strays.targets.insert(std::move(target));
  }
  Findings findings;
  for (auto& [owner, strays] : by_owner) findings.push_back(about_strays(evidence, std::move(strays)));
  return findings;
}

}  // namespace

extern const Rule stray_build{
    .info = {.id = "stray-build",
             .severity = Severity::warning,
             .summary = "A Windows wheel holds extensions or libraries for other Pythons or systems.",
             .details = "No Python that can install the wheel will load them: builds for another version or machine "
                        "beside the one that fits, and .so and .dylib files. They are also left out of the keep list. "
                        "A wheel for any platform may hold them all, and so may one with a program for that machine.",
             .symptom = "A larger download and installation.",
             .fix = "Build each wheel in a clean folder, and pack only the files of its own platform.",
             .bad = "pkg-1.0-cp312-cp312-win_amd64.whl\n"
                    "  pkg/_core.cp311-win_amd64.pyd\n"
                    "  pkg/_core.cp312-win_amd64.pyd\n"
                    "  pkg/libengine.so",
             .good = "pkg-1.0-cp312-cp312-win_amd64.whl\n"
                     "  pkg/_core.cp312-win_amd64.pyd"},
    .check = check_stray_build};

}  // namespace dllscope::rules
