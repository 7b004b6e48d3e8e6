#include "analyzer/input/group_wheels.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "analyzer/base/text.hpp"

namespace dllscope::input {
namespace {

struct Candidate {
  const Part* wheel;
  std::string distribution;
  bool placed = false;
};

/// `candidates[first]` and all that fit it. Wheels that have no group yet choose before those that have one.
std::vector<const Part*> gather(std::span<Candidate> candidates, std::size_t first) {
  std::vector<const Candidate*> members;
  StringSet distributions;
  Compatibility common;
  const auto try_to_add = [&](Candidate& candidate) {
    if (distributions.contains(candidate.distribution)) return;
    if (!common.narrow_to(candidate.wheel->runs_on) && !members.empty()) return;
    distributions.insert(candidate.distribution);
    members.push_back(&candidate);
    candidate.placed = true;
  };
  for (Candidate& candidate : candidates.subspan(first)) {
    if (!candidate.placed) try_to_add(candidate);
  }
  for (Candidate& candidate : candidates) try_to_add(candidate);
  std::ranges::sort(members, {}, &Candidate::distribution);
  std::vector<const Part*> group;
  for (const Candidate* member : members) group.push_back(member->wheel);
  return group;
}

}  // namespace

std::vector<std::vector<const Part*>> group_wheels(std::span<const Part> wheels) {
  std::vector<Candidate> candidates;
  for (const Part& wheel : wheels) {
    candidates.push_back({&wheel, normalize_distribution_name(wheel.inventory.distributions.front().name)});
  }
  // The wheels with the narrowest tags found the groups, and the others join them.
  std::ranges::stable_sort(candidates, {}, [](const Candidate& each) { return each.wheel->runs_on.breadth(); });
  std::vector<std::vector<const Part*>> groups;
  for (std::size_t first = 0; first < candidates.size(); ++first) {
    if (!candidates[first].placed) groups.push_back(gather(candidates, first));
  }
  return groups;
}

}  // namespace dllscope::input
