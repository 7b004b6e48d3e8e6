// The parts of the common document that say what an environment weighs and what could go.
#include <map>
#include <tuple>

#include <nlohmann/json.hpp>

#include "analyzer/base/units.hpp"
#include "analyzer/model/edit_effects.hpp"
#include "analyzer/model/footprint.hpp"
#include "reports/json/answers.hpp"
#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

Json portions_json(const Analysis& analysis, FileId file) {
  Json list = Json::array();
  for (const Portion& portion : analysis.ledger.portions_of(file)) {
    Json entry = {{"section", portion.section},
                  {"kind", name_of(portion.kind)},
                  {"size", portion.disk_size},
                  {"mapped_size", portion.mapped_size}};
    if (!portion.architecture.empty()) entry["architecture"] = portion.architecture;
    if (analysis.inventory->files[file].download_size) entry["download_size"] = portion.download_size;
    list.push_back(std::move(entry));
  }
  return list;
}

Json owner_json(const Inventory& inventory, DistributionId owner) {
  return owner == no_distribution ? Json() : Json(inventory.distributions[owner].name);
}

/// All that is no binary: each large file alone, and the rest by distribution and kind.
Json other_files_json(const Analysis& analysis) {
  constexpr std::uint64_t large = 256 * kib;
  std::map<std::tuple<DistributionId, ContentKind, FileId>, SizeGroup> groups;
  for (const Portion& portion : analysis.ledger.portions) {
    if (analysis.binaries->find(portion.file) != nullptr) continue;
    const FileId alone = portion.disk_size >= large ? portion.file : no_file;
    SizeGroup& group = groups[{analysis.inventory->files[portion.file].distribution, portion.kind, alone}];
    ++group.files;
    group.disk_size += portion.disk_size;
    group.download_size += portion.download_size;
  }
  Json list = Json::array();
  for (const auto& [key, group] : groups) {
    const auto [owner, kind, file] = key;
    Json entry = {{"path", file == no_file ? Json() : Json(analysis.inventory->files[file].path)},
                  {"distribution", owner_json(*analysis.inventory, owner)},
                  {"kind", name_of(kind)},
                  {"files", group.files},
                  {"size", group.disk_size}};
    if (group.download_size > 0) entry["download_size"] = group.download_size;
    list.push_back(std::move(entry));
  }
  return list;
}

Json footprint_json(std::span<const FileId> files, const Analysis& analysis) {
  const Footprint footprint = footprint_of(files, *analysis.inventory, *analysis.binaries);
  return {{"files", footprint.files},
          {"size", footprint.disk_size},
          {"mapped_size", footprint.mapped_size},
          {"commit_charge", footprint.commit_charge}};
}

/// The last reference that leads to each binary of first use.
Json may_load_json(const ReachMap& reach, const Inventory& inventory) {
  std::vector<Reference> leads = reach.leads;
  std::erase_if(leads, [&](const Reference& lead) { return reach.files[lead.to] != Reach::first_use; });
  return references_json(leads, inventory);
}

Json obstacles_json(std::span<const Obstacle> obstacles) {
  Json list = Json::array();
  for (const Obstacle& obstacle : obstacles) list.push_back({{"kind", obstacle.kind}, {"message", obstacle.message}});
  return list;
}

Json action_json(const Action& action, const Load& load, const Inventory& inventory) {
  Json entry = {{"statement", load.statement},
                {"action", name_of(action.kind)},
                {"subject", action.subject},
                {"edits", action.edits},
                {"advice", action.advice},
                {"saves", action.saves},
                {"unloads", paths_of(action.unloads, inventory)},
                {"blockers", obstacles_json(action.blockers)},
                {"hazards", obstacles_json(action.hazards)},
                {"estimate", !action.step}};
  if (!action.alternatives.empty()) entry["alternatives"] = action.alternatives;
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

Json duplicate_json(const Duplicate& duplicate, const Analysis& analysis) {
  const Inventory& inventory = *analysis.inventory;
  Json entry = {
      {"kind", name_of(duplicate.kind)}, {"paths", paths_of(duplicate.files, inventory)}, {"wasted", duplicate.wasted}};
  for (const FileId file : duplicate.files) {
    const std::string& version = analysis.binaries->find(file)->file_version;
    entry["copies"].push_back({{"path", inventory.files[file].path},
                               {"size", inventory.files[file].size},
                               {"distribution", owner_json(inventory, inventory.files[file].distribution)},
                               {"version", version.empty() ? Json() : Json(version)}});
  }
  for (const ImportOrder& order : duplicate.orders) {
    entry["orders"].push_back({{"statement", order.statement}, {"mapped", paths_of(order.mapped, inventory)}});
  }
  return entry;
}

}  // namespace

Json memory_json(const Analysis& analysis, std::size_t load) {
  Json memory = Json::object();
  memory["import_path"] = footprint_json(counted_files(analysis.loads[load]), analysis);
  if (analysis.ledger.reach.empty()) return memory;
  memory["first_use"] = footprint_json(analysis.ledger.reach[load].files_with(Reach::first_use), analysis);
  return memory;
}

void add_what_if(Json& environment, const Analysis& analysis) {
  for (std::size_t at = 0; at < analysis.unedited_loads.size(); ++at) {
    const Load& before = analysis.unedited_loads[at];
    const Load& after = analysis.loads[at];
    environment["what_if"].push_back({{"statement", after.statement},
                                      {"size_before", before.size},
                                      {"size", after.size},
                                      {"fails", after.fatal_failure() != nullptr},
                                      {"unloads", paths_of(files_only_in(before, after), *analysis.inventory)},
                                      {"adds", paths_of(files_only_in(after, before), *analysis.inventory)},
                                      {"breaks", what_would_break(analysis, at)}});
  }
}

void add_sizes(Json& environment, const Analysis& analysis) {
  const Ledger& ledger = analysis.ledger;
  std::size_t position = 0;
  for (const Binary& binary : *analysis.binaries) {
    Json& entry = environment["binaries"][position++];
    entry["commit_charge"] = commit_charge(binary);
    if (!ledger.reach.empty()) entry["reach"] = name_of(ledger.nearest_reach(binary.file));
    entry["portions"] = portions_json(analysis, binary.file);
  }
  for (std::size_t at = 0; at < analysis.loads.size(); ++at) {
    Json& entry = environment["loads"][at];
    entry["memory"] = memory_json(analysis, at);
    if (!ledger.reach.empty()) entry["may_load"] = may_load_json(ledger.reach[at], *analysis.inventory);
  }
  environment["other_files"] = other_files_json(analysis);
  add_what_if(environment, analysis);
}

void add_duplicates(Json& environment, const Analysis& analysis) {
  environment["wasted"] = total_wasted(analysis.duplicates, *analysis.inventory);
  Json& list = environment["duplicates"] = Json::array();
  for (const Duplicate& duplicate : analysis.duplicates) list.push_back(duplicate_json(duplicate, analysis));
}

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

}  // namespace dllscope::reports
