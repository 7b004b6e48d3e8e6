#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/model/edits.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope {

enum class ActionKind : std::uint8_t { defer_import, defer_load, drop_preload, delay_load };

/// What stands in an action's way, or what to watch when taking it.
struct Obstacle {
  /// A stable word, such as "data-import".
  std::string kind;
  std::string message;
};

/// One change that takes binaries off an import path.
struct Action {
  ActionKind kind = ActionKind::delay_load;
  /// The path of the binary, or the name of the module, that it takes off the path.
  std::string subject;
  /// Every change that it needs: a `path:line`, or an importer to relink.
  std::vector<std::string> edits;
  /// One line that says what to do.
  std::string advice;
  std::uint64_t saves = 0;
  std::vector<FileId> unloads;
  /// With any of these, the action is never counted.
  std::vector<Obstacle> blockers;
  std::vector<Obstacle> hazards;
  /// Its position in the plan, from 1. Then `saves` was measured by evaluating the changed program, after the earlier
  /// steps. 0 for other candidates, whose savings are estimates.
  std::uint32_t step = 0;
};

/// What could load later, for one load.
struct Plan {
  /// The steps in order, then the other candidates, largest first.
  std::vector<Action> actions;
  /// The images that are left after the last step.
  std::vector<FileId> remaining;
};

}  // namespace dllscope
