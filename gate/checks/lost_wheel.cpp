#include <algorithm>

#include <fmt/format.h>

#include "analyzer/input/formats/wheel.hpp"
#include "analyzer/input/metadata/distribution.hpp"
#include "analyzer/input/target/compatibility.hpp"
#include "gate/compare.hpp"
#include "gate/gate_rules.hpp"

namespace dllscope::gate {
namespace {

/// A pure wheel beside the others says nothing of where they run.
input::Compatibility runs_on(const Snapshot& snapshot) {
  std::vector<WheelTag> tags;
  for (const std::string& tag : snapshot.tags) std::ranges::move(input::expand_tag(tag), std::back_inserter(tags));
  const auto is_pure = [](const WheelTag& tag) { return tag.platform == "any"; };
  if (!std::ranges::all_of(tags, is_pure)) std::erase_if(tags, is_pure);
  return input::Compatibility::of_tags(tags);
}

/// Whether someone who installed the distribution from `before` could install it from `after`.
bool replaces(const Snapshot& after, const Snapshot& before, const std::string& distribution) {
  return after.distributions.contains(distribution) && after.is_for_pypy() == before.is_for_pypy() &&
         !(runs_on(after) & runs_on(before)).is_empty();
}

}  // namespace

Findings check_lost_wheels(const Snapshot& nearest, std::span<const Snapshot> earlier,
                           std::span<const Snapshot> later) {
  Findings findings;
  for (const Snapshot& before : earlier) {
    if (!before.download_size || !nearest.download_size || &counterpart(before, later) != &nearest) continue;
    for (const auto& entry : before.distributions) {
      const std::string& name = entry.first;
      // Whoever compares one wheel with one other has chosen the two.
      if (earlier.size() == 1 && nearest.distributions.contains(name)) continue;
      if (std::ranges::any_of(later, [&](const Snapshot& after) { return replaces(after, before, name); })) continue;
      const std::string target = fmt::format("{} {}{} on {}", before.is_for_pypy() ? "PyPy" : "Python", before.python,
                                             before.free_threaded ? "t" : "", before.machine);
      findings.push_back(filed_under(
          lost_wheel, {.path = before.name,
                       .message = fmt::format("No wheel of {} for {} follows {}", name, target, before.name),
                       .subject = name + ' ' + target}));
    }
  }
  return findings;
}

const Rule lost_wheel{
    .info = {.id = "lost-wheel",
             .severity = Severity::warning,
             .summary = "The earlier release had a wheel for a Python and a machine that no wheel serves now.",
             .details = "`diff` finds it, and `check` with a baseline. An abi3 or pure wheel replaces those of the "
                        "Pythons that can install it. Ignore this rule where wheels are checked one at a time.",
             .symptom = "pip builds from source, or installs the earlier release.",
             .fix = "Look for the build job that failed or was skipped. If the loss is meant, renew the baseline.",
             .bad = "1.0    cp312-cp312-win_amd64, cp312-cp312-win_arm64\n1.1    cp312-cp312-win_amd64",
             .good = "1.0    cp312-cp312-win_amd64, cp312-cp312-win_arm64\n"
                     "1.1    cp312-cp312-win_amd64, cp312-cp312-win_arm64"}};

}  // namespace dllscope::gate
