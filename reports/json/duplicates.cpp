#include <nlohmann/json.hpp>

#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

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

void add_duplicates(Json& environment, const Analysis& analysis) {
  environment["wasted"] = total_wasted(analysis.duplicates, *analysis.inventory);
  Json& list = environment["duplicates"] = Json::array();
  for (const Duplicate& duplicate : analysis.duplicates) list.push_back(duplicate_json(duplicate, analysis));
}

}  // namespace dllscope::reports
