#include "analyzer/input/formats/group_wheels.hpp"

#include <algorithm>
#include <string>

#include "analyzer/base/text.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/formats/wheel.hpp"
#include "analyzer/input/metadata/names.hpp"

namespace dllscope::input {
namespace {

struct WheelToPlace {
  const Part* wheel;
  std::string distribution;
  bool placed = false;
};

/// PyPy and CPython share only the wheels that have no ABI. Wheels and conda packages are rival ways to install.
bool share_interpreter(const Part& one, const Part& other) {
  if (one.inventory.kind != other.inventory.kind) return false;
  const auto has_no_abi = [](const Part& wheel) {
    return std::ranges::count(wheel.inventory.distributions.front().tags, "none", &WheelTag::abi) > 0;
  };
  return pypy_abi_of(one) == pypy_abi_of(other) || has_no_abi(one) || has_no_abi(other);
}

/// `candidates[first]` and all that fit it. Wheels that have no group yet choose before those that have one.
Group gather(std::span<WheelToPlace> candidates, std::size_t first) {
  std::vector<const WheelToPlace*> members;
  DistributionNames names;
  Compatibility common;
  const auto try_to_add = [&](WheelToPlace& candidate) {
    const Distribution& distribution = candidate.wheel->inventory.distributions.front();
    if (names.has_rival_of(distribution)) return;
    if (!share_interpreter(*candidates[first].wheel, *candidate.wheel)) return;
    if (!common.narrow_to(candidate.wheel->runs_on) && !members.empty()) return;
    names.insert(distribution);
    members.push_back(&candidate);
    candidate.placed = true;
  };
  for (WheelToPlace& candidate : candidates.subspan(first)) {
    if (!candidate.placed) try_to_add(candidate);
  }
  // No earlier group has any of these, so the name is this group's own.
  const auto size = [](const WheelToPlace* member) {
    return member->wheel->inventory.distributions.front().download().value_or(PackageFile{}).size;
  };
  Group group{.name = std::ranges::max(members, {}, size)->wheel->inventory.name};
  for (WheelToPlace& candidate : candidates) try_to_add(candidate);
  const bool are_wheels = candidates[first].wheel->inventory.kind == InputKind::wheels;
  if (members.size() > 1)
    group.name += " and " + format_count(members.size() - 1, are_wheels ? "more wheel" : "more package");
  std::ranges::stable_sort(members, {}, &WheelToPlace::distribution);
  for (const WheelToPlace* member : members) group.parts.push_back(member->wheel);
  return group;
}

}  // namespace

std::vector<Group> group_wheels(std::span<const Part> wheels) {
  std::vector<WheelToPlace> candidates;
  for (const Part& wheel : wheels) {
    candidates.push_back({&wheel, normalize_distribution_name(wheel.inventory.distributions.front().name)});
  }
  // The wheels with the narrowest tags found the groups, and the others join them.
  std::ranges::stable_sort(candidates, {}, [](const WheelToPlace& each) { return each.wheel->runs_on.breadth(); });
  std::vector<Group> groups;
  for (std::size_t first = 0; first < candidates.size(); ++first) {
    if (!candidates[first].placed) groups.push_back(gather(candidates, first));
  }
  return groups;
}

}  // namespace dllscope::input
