// PEP 770 wants the distribution as the document's subject. An environment of several is the subject itself, and its
// distributions stand between it and the libraries.
#include "reports/json/cyclonedx.hpp"

#include <map>
#include <set>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/purl.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/base/version.hpp"
#include "reports/json/parts.hpp"

namespace dllscope::reports {
namespace {

std::string purl_of(const Distribution& distribution) {
  const std::string name = distribution.installed_by_conda
                               ? "pkg:conda/" + percent_encoded(distribution.name)
                               : "pkg:pypi/" + percent_encoded(normalize_distribution_name(distribution.name));
  return purl_with_version(name, distribution.version);
}

Json component_of(const std::string& name, const std::string& release, const std::string& purl) {
  Json component = {{"type", "library"}, {"bom-ref", purl}, {"name", name}};
  if (!release.empty()) component["version"] = release;
  component["purl"] = purl;
  return component;
}

class Bom {
 public:
  explicit Bom(const Inventory& inventory) : inventory_(&inventory) {
    for (const Distribution& each : inventory.distributions) {
      if (!each.supporting) components_.emplace(purl_of(each), component_of(each.name, each.version, purl_of(each)));
    }
    if (components_.size() == 1) {
      subject_ = std::move(components_.begin()->second);
      components_.clear();
    } else {
      const std::string_view name = file_name(inventory.name);
      subject_ = {{"type", "application"}, {"bom-ref", "environment"}, {"name", name.empty() ? "environment" : name}};
    }
    std::set<std::string>& parts = dependencies_[subject_["bom-ref"].get<std::string>()];
    for (const auto& [purl, component] : components_) parts.insert(purl);
  }

  void add(const Library& library) {
    const auto [entry, is_new] =
        components_.try_emplace(library.purl, component_of(library.name, library.version, library.purl));
    // A scanner takes a CPE without a version for every version.
    if (is_new && !library.cpe.empty() && !library.version.empty()) entry->second["cpe"] = library.cpe;
    const std::string linkage(name_of(library.linkage));
    entry->second["evidence"]["occurrences"].push_back(
        {{"location", inventory_->short_path(library.file)},
         {"additionalContext", linkage + ": " + join(library.evidence, "; ")}});
    const DistributionId owner = inventory_->files[library.file].distribution;
    dependencies_[owner == no_distribution ? subject_["bom-ref"].get<std::string>()
                                           : purl_of(inventory_->distributions[owner])]
        .insert(library.purl);
  }

  [[nodiscard]] Json document(const Analysis& analysis) const {
    Json components = Json::array();
    for (const auto& [purl, component] : components_) components.push_back(component);
    Json dependencies = Json::array();
    for (const auto& [user, used] : dependencies_) dependencies.push_back({{"ref", user}, {"dependsOn", used}});
    // A library can leave no trace, so even a whole search cannot say "complete".
    const Json composition = {{"aggregate", analysis.complete() ? "unknown" : "incomplete"},
                              {"dependencies", Json::array({subject_["bom-ref"]})}};
    return {{"$schema", "http://cyclonedx.org/schema/bom-1.6.schema.json"},
            {"bomFormat", "CycloneDX"},
            {"specVersion", "1.6"},
            {"version", 1},
            {"metadata", metadata(analysis)},
            {"components", std::move(components)},
            {"dependencies", std::move(dependencies)},
            {"compositions", Json::array({composition})}};
  }

 private:
  [[nodiscard]] Json metadata(const Analysis& analysis) const {
    Json result = {{"component", subject_}};
    result["tools"]["components"].push_back({{"type", "application"}, {"name", "dllscope"}, {"version", version()}});
    for (const Diagnostic& diagnostic : analysis.diagnostics) {
      if (!diagnostic.incomplete) continue;
      result["properties"].push_back(
          {{"name", "dllscope:unread"}, {"value", diagnostic.path + ": " + diagnostic.message}});
    }
    return result;
  }

  const Inventory* inventory_;
  Json subject_;
  // By package URL, which is also the `bom-ref`.
  std::map<std::string, Json> components_;
  std::map<std::string, std::set<std::string>> dependencies_;
};

}  // namespace

std::string render_cyclonedx(const Analysis& analysis) {
  Bom bom(*analysis.inventory);
  for (const Library& library : analysis.libraries) {
    if (library.linkage != Linkage::declared) bom.add(library);
  }
  return to_text(bom.document(analysis));
}

}  // namespace dllscope::reports
