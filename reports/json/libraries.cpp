#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json library_json(const Library& library, const Inventory& inventory, const Mappings& mappings) {
  Json loaded_by = Json::array();
  if (const auto mapped = mappings.find(library.file); mapped != mappings.end()) {
    for (const Mapping& mapping : mapped->second) {
      loaded_by.push_back({{"statement", mapping.load->statement}, {"certainty", name_of(mapping.certainty)}});
    }
  }
  return {{"name", library.name},
          {"version", text_or_null(library.version)},
          {"path", inventory.files[library.file].path},
          {"distribution", owner_json(inventory, inventory.files[library.file].distribution)},
          {"linkage", name_of(library.linkage)},
          {"ecosystem", library.ecosystem},
          {"evidence", library.evidence},
          {"purl", text_or_null(library.purl)},
          {"cpe", text_or_null(library.cpe)},
          {"loaded_by", std::move(loaded_by)}};
}

Json sbom_json(const SbomComparison& sbom, const Inventory& inventory) {
  Json other_versions = Json::array();
  for (const SbomComparison::OtherVersion& other : sbom.other_versions) {
    other_versions.push_back({{"name", other.name}, {"declared", other.declared}, {"found", other.found}});
  }
  return {{"distribution", owner_json(inventory, sbom.distribution)},
          {"paths", paths_of(sbom.files, inventory)},
          {"confirmed", sbom.confirmed},
          {"omitted", sbom.omitted},
          {"without_evidence", sbom.without_evidence},
          {"other_versions", std::move(other_versions)}};
}

}  // namespace

Json libraries_json(std::span<const Library> libraries, const Inventory& inventory, const Mappings& mappings) {
  Json list = Json::array();
  for (const Library& library : libraries) list.push_back(library_json(library, inventory, mappings));
  return list;
}

void add_libraries(Json& environment, const Analysis& analysis) {
  if (!analysis.facts.has(Fact::libraries)) return;
  environment["libraries"] = libraries_json(analysis.libraries, *analysis.inventory, mappings_by_file(analysis));
  if (!analysis.facts.has(Fact::sboms)) return;
  Json& sboms = environment["sboms"] = Json::array();
  for (const SbomComparison& sbom : analysis.sboms) sboms.push_back(sbom_json(sbom, *analysis.inventory));
}

}  // namespace dllscope::reports
