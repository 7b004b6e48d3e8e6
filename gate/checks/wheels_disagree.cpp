#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/model/stable_name.hpp"
#include "gate/compare.hpp"
#include "gate/gate_rules.hpp"
#include "rules/evidence/evidence.hpp"
#include "rules/table.hpp"

namespace dllscope::gate {
namespace {

/// Names to show, by their stable names.
using Names = std::map<std::string, std::string>;
/// What builds of one release should agree on, by its title.
using Traits = std::map<std::string, Names>;

constexpr std::string_view binaries_title = "binaries";

Traits traits_of(const Snapshot& snapshot) {
  Traits traits;
  const auto add = [&](std::string_view title, std::string_view name) {
    traits[std::string(title)].emplace(stable_name(name), name);
  };
  for (const auto& [path, binary] : snapshot.binaries) {
    add(binaries_title, file_name(path));
    for (const auto& [kind, names] : binary.runtimes) {
      for (const std::string& name : names) add(title_of(kind), name);
    }
  }
  // A missing runtime shows under its own title.
  for (const OutsideChange& dll : outside_dlls(snapshot)) {
    if (dll.supplier == Supplier::missing && !rules::has_role(dll.name, rules::Role::openmp))
      add("outside DLLs", dll.name);
  }
  return traits;
}

std::vector<std::string> only_in(const Names& names, const Names& others) {
  std::vector<std::string> extra;
  for (const auto& [stable, shown] : names) {
    if (!others.contains(stable)) extra.push_back(shown);
  }
  return extra;
}

/// The environments that hold the same release for the same machine.
std::vector<const Snapshot*> builds_like(const Snapshot& snapshot, std::span<const Snapshot> all) {
  std::vector<const Snapshot*> builds;
  for (const Snapshot& other : all) {
    if (other.download_size && other.machine == snapshot.machine && other.distributions == snapshot.distributions &&
        other.is_for_pypy() == snapshot.is_for_pypy() && other.diagnostics.empty() && !other.binaries.empty()) {
      builds.push_back(&other);
    }
  }
  return builds;
}

}  // namespace

Findings check_agreement(const Snapshot& snapshot, std::span<const Snapshot> all) {
  const std::vector<const Snapshot*> builds = builds_like(snapshot, all);
  if (builds.size() < 2 || std::ranges::find(builds, &snapshot) == builds.end()) return {};
  std::vector<Traits> traits;
  std::set<std::string> titles;
  for (const Snapshot* build : builds) {
    for (const auto& [title, names] : traits.emplace_back(traits_of(*build))) titles.insert(title);
  }

  Findings findings;
  Traits own = traits_of(snapshot);
  for (const std::string& title : titles) {
    const auto votes = [&](Traits& one) {
      const auto alike = std::ranges::count_if(traits, [&](Traits& other) {
        return only_in(one[title], other[title]).empty() && only_in(other[title], one[title]).empty();
      });
      // In a tie, the odd one out is the wheel that needs more, or ships less.
      const auto size = std::ssize(one[title]);
      return std::pair(alike, title == binaries_title ? size : -size);
    };
    const auto usual = std::ranges::max_element(traits, {}, votes);
    const std::vector<std::string> extra = only_in(own[title], (*usual)[title]);
    const std::vector<std::string> lacking = only_in((*usual)[title], own[title]);
    std::vector<std::string> clauses;
    if (!extra.empty()) clauses.push_back("has " + rules::list_of(extra));
    if (!lacking.empty()) clauses.push_back("lacks " + rules::list_of(lacking));
    if (clauses.empty()) continue;
    findings.push_back(filed_under(
        wheels_disagree, {.path = snapshot.name,
                          .message = fmt::format("{} differs from {} in its {}: it {}", snapshot.name,
                                                 builds[usual - traits.begin()]->name, title, join(clauses, ", and ")),
                          .subject = title}));
  }
  return findings;
}

const Rule wheels_disagree{
    .info = {.id = "wheels-disagree",
             .severity = Severity::warning,
             .summary = "Wheels of one release were built differently.",
             .details =
                 "Wheels of one version for one machine should ship the same binaries, use the same runtimes and "
                 "need the same DLLs from outside. The finding is on the wheel that departs from most others.",
             .symptom = "The package behaves differently from one version of Python to the next.",
             .fix = "Build all wheels on the same image, with the same tools and libraries.",
             .bad = "cp312    _core.pyd imports vcomp140.dll\ncp313    _core.pyd imports libomp140.x86_64.dll",
             .good = "cp312    _core.pyd imports vcomp140.dll\ncp313    _core.pyd imports vcomp140.dll"}};

}  // namespace dllscope::gate
