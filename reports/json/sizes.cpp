#include <map>
#include <tuple>

#include <nlohmann/json.hpp>

#include "analyzer/base/units.hpp"
#include "analyzer/model/answers.hpp"
#include "analyzer/model/footprint.hpp"
#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

Json portion_json(const Portion& portion, const Inventory& inventory) {
  Json entry = {{"section", portion.section},
                {"kind", name_of(portion.kind)},
                {"size", portion.disk_size},
                {"mapped_size", portion.mapped_size}};
  if (!portion.architecture.empty()) entry["architecture"] = portion.architecture;
  if (inventory.files[portion.file].download_size) entry["download_size"] = portion.download_size;
  return entry;
}

Json portions_json(const Analysis& analysis, FileId file) {
  Json list = Json::array();
  for (const Portion& portion : analysis.ledger.portions_of(file))
    list.push_back(portion_json(portion, *analysis.inventory));
  return list;
}

/// The objects of a library are joined, as a binary can have thousands.
Json parts_json(const Breakdown& breakdown, const Inventory& inventory) {
  std::map<std::tuple<std::string_view, std::string_view, ContentKind, std::string_view>, Portion> joined;
  for (const Portion& portion : breakdown.portions) {
    const auto [found, is_new] =
        joined.try_emplace({portion.library, portion.section, portion.kind, portion.architecture}, portion);
    if (is_new) continue;
    found->second.disk_size += portion.disk_size;
    found->second.mapped_size += portion.mapped_size;
    found->second.download_size += portion.download_size;
  }
  Json list = Json::array();
  for (const auto& [key, portion] : joined) {
    list.emplace_back(portion_json(portion, inventory))["library"] =
        portion.library.empty() ? unknown_part : portion.library;
  }
  return list;
}

/// All that is no binary: each large file alone, and the rest by distribution and kind.
Json other_files_json(const Analysis& analysis) {
  std::map<std::tuple<DistributionId, ContentKind, FileId>, SizeGroup> groups;
  for (const Portion& portion : analysis.ledger.portions) {
    if (analysis.binaries->find(portion.file) != nullptr) continue;
    const FileId alone = portion.disk_size >= smallest_listed_file ? portion.file : no_file;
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

}  // namespace

Json memory_json(const Analysis& analysis, std::size_t load) {
  Json memory = Json::object();
  memory["import_path"] = footprint_json(counted_files(analysis.loads[load]), analysis);
  if (analysis.ledger.reach.empty()) return memory;
  memory["first_use"] = footprint_json(analysis.ledger.reach[load].files_with(Reach::first_use), analysis);
  return memory;
}

void add_sizes(Json& environment, const Analysis& analysis) {
  const Ledger& ledger = analysis.ledger;
  std::size_t position = 0;
  for (const Binary& binary : *analysis.binaries) {
    Json& entry = environment["binaries"][position++];
    entry["commit_charge"] = commit_charge(binary);
    if (!ledger.reach.empty()) entry["reach"] = name_of(ledger.nearest_reach(binary.file));
    entry["portions"] = portions_json(analysis, binary.file);
    if (const Breakdown* breakdown = ledger.breakdown_of(binary.file)) {
      entry["parts"] = parts_json(*breakdown, *analysis.inventory);
      entry["parts_basis"] = name_of(breakdown->basis);
    }
  }
  for (std::size_t at = 0; at < analysis.loads.size(); ++at) {
    Json& entry = environment["loads"][at];
    entry["memory"] = memory_json(analysis, at);
    if (!ledger.reach.empty()) entry["may_load"] = may_load_json(ledger.reach[at], *analysis.inventory);
  }
  environment["other_files"] = other_files_json(analysis);
}

}  // namespace dllscope::reports
