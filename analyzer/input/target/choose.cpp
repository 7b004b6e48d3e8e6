#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/versions.hpp"
#include "analyzer/input/target/find_target.hpp"

namespace dllscope::input {
namespace {

constexpr PythonVersion oldest_chosen_python = {3, 9};

/// Drops the unfit candidates, unless none would be left.
void prefer_without(std::vector<Interpreter>& candidates, const std::function<bool(Interpreter)>& unfit) {
  if (!std::ranges::all_of(candidates, unfit)) std::erase_if(candidates, unfit);
}

/// What the tags and `Requires-Python` allow, from old to new.
std::vector<Interpreter> allowed_interpreters(const Compatibility& allowed, std::span<const Part* const> parts) {
  std::vector<Interpreter> candidates = allowed.interpreters();
  if (!allowed.names_a_python() || candidates.empty()) return {Interpreter{}};
  StringSet seen;
  for (const Part* part : parts) {
    for (const Distribution& distribution : part->inventory.distributions) {
      const std::string& wanted = distribution.requires_python;
      if (!seen.insert(wanted).second) continue;
      prefer_without(candidates, [&](Interpreter each) { return !allows_python(wanted, each.version); });
    }
  }
  return candidates;
}

}  // namespace

Target choose_target(std::span<const Part* const> parts, std::span<const Part> supporting) {
  Target target = parts.front()->inventory.target;
  Compatibility allowed;
  for (const Part* part : parts) allowed.narrow_to(part->runs_on);
  for (const Part& part : supporting) {
    allowed.narrow_to(part.runs_on);
    // Wheels are meant for the installation that is given with them.
    const bool adopts = parts.front()->inventory.kind == InputKind::wheels && part.inventory.kind == InputKind::prefix;
    if (adopts) target.layout = part.inventory.target.layout;
  }
  std::vector<Interpreter> candidates = allowed_interpreters(allowed, parts);
  target.oldest_windows = oldest_windows_for(candidates.front().version);
  const PythonVersion floor = std::min(oldest_chosen_python, candidates.back().version);
  prefer_without(candidates, [&](Interpreter each) { return each.version < floor; });
  target.machine = allowed.preferred_machine();
  target.python = candidates.front().version;
  target.free_threaded = candidates.front().free_threaded;
  target.python_known = allowed.names_a_python();
  if (!target.python_known) {
    target.evidence += target.evidence.empty() ? "defaults" : ", default Python";
  } else if (target.evidence.empty()) {
    target.evidence = "--with";
  }
  return target;
}

}  // namespace dllscope::input
