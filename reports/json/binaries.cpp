#include <nlohmann/json.hpp>

#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

Json binary_json(const Binary& binary, const Inventory& inventory) {
  const File& file = inventory.files[binary.file];
  Json entry = {{"path", file.path},
                {"size", file.size},
                {"distribution", owner_json(inventory, file.distribution)},
                {"machine", name_of(binary.machine)},
                {"mapped_size", binary.mapped_size},
                {"exports", binary.exports.size()}};
  if (file.supporting) entry["supporting"] = true;
  if (file.download_size) entry["download_size"] = *file.download_size;
  if (!binary.file_version.empty()) entry["version"] = binary.file_version;
  Json& sections = entry["sections"] = Json::array();
  for (const Section& section : binary.sections) {
    sections.push_back(
        {{"name", section.name}, {"file_size", section.file_size}, {"virtual_size", section.virtual_size}});
  }
  Json& imports = entry["imports"] = Json::array();
  for (const Import& import : binary.imports) {
    imports.push_back({{"name", import.name}, {"delay", import.delay}, {"symbols", import.symbols.size()}});
  }
  if (!binary.damage.empty()) entry["damage"] = binary.damage;
  return entry;
}

}  // namespace

void add_binaries(Json& environment, const Analysis& analysis) {
  Json& binaries = environment["binaries"] = Json::array();
  for (const Binary& binary : *analysis.binaries) binaries.push_back(binary_json(binary, *analysis.inventory));
}

}  // namespace dllscope::reports
