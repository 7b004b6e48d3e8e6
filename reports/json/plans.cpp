#include <nlohmann/json.hpp>

#include "analyzer/graph/edit_effects.hpp"
#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

Json obstacles_json(std::span<const Obstacle> obstacles) {
  Json list = Json::array();
  for (const Obstacle& obstacle : obstacles)
    list.push_back({{"kind", name_of(obstacle.kind)}, {"message", obstacle.message}});
  return list;
}

Json action_json(const Action& action, const Load& load, const Inventory& inventory) {
  Json entry = {{"statement", load.statement},
                {"action", name_of(action.kind)},
                {"subject", action.subject},
                {"edits", full_places(action.places, inventory)},
                {"advice", action.advice},
                {"saves", action.saves},
                {"unloads", paths_of(action.unloads, inventory)},
                {"blockers", obstacles_json(action.blockers)},
                {"hazards", obstacles_json(action.hazards)},
                {"estimate", !action.step}};
  if (!action.alternatives.empty()) entry["alternatives"] = full_places(action.alternatives, inventory);
  for (const Importer& importer : action.importers) {
    entry["importers"].push_back(
        {{"path", inventory.files[importer.file].path}, {"functions", importer.functions}, {"data", importer.data}});
  }
  if (action.kind == ActionKind::delay_load) entry["helper_finds"] = action.helper_finds;
  if (action.step) {
    entry["step"] = {{"number", action.step->number},
                     {"saves", action.step->saves},
                     {"running_total", action.step->running_total},
                     {"unloads", paths_of(action.step->unloads, inventory)}};
  }
  return entry;
}

}  // namespace

void add_plans(Json& environment, const Analysis& analysis) {
  Json actions = Json::array();
  for (std::size_t at = 0; at < analysis.plans.size(); ++at) {
    const Plan& plan = analysis.plans[at];
    for (const Action& action : plan.actions)
      actions.push_back(action_json(action, analysis.loads[at], *analysis.inventory));
    if (!plan.measured) continue;
    Json remaining = Json::array();
    for (const auto& [file, reason] : plan.remaining) {
      remaining.push_back({{"path", analysis.inventory->files[file].path}, {"reason", reason}});
    }
    environment["loads"][at]["plan"] = {{"saves", plan.total_saved()}, {"remaining", std::move(remaining)}};
  }
  environment["lazy"] = std::move(actions);
}

void add_what_if(Json& environment, const Analysis& analysis) {
  for (std::size_t at = 0; at < analysis.unedited_loads.size(); ++at) {
    const Load& before = analysis.unedited_loads[at];
    const Load& after = analysis.loads[at];
    environment["what_if"].push_back({{"statement", after.statement},
                                      {"size_before", before.size},
                                      {"size", after.size},
                                      {"fails", after.fatal_failure() != nullptr},
                                      {"unloads", paths_of(graph::files_only_in(before, after), *analysis.inventory)},
                                      {"adds", paths_of(graph::files_only_in(after, before), *analysis.inventory)},
                                      {"breaks", graph::what_would_break(analysis, at)}});
  }
}

}  // namespace dllscope::reports
