#include "analyzer/identify/read_sbom.hpp"

#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "analyzer/base/errors.hpp"

namespace dllscope::identify {
namespace {

using nlohmann::json;

json parse_sbom(std::string_view text) {
  // Each value takes far more memory than its text, so depth is checked before the tree is built.
  class DepthCheck final : public nlohmann::json_sax<json> {
   public:
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool key(string_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return descend(1); }
    bool end_object() override { return descend(-1); }
    bool start_array(std::size_t /*size*/) override { return descend(1); }
    bool end_array() override { return descend(-1); }
    bool parse_error(std::size_t at, const std::string& /*token*/, const json::exception& /*error*/) override {
      throw ReadError(fmt::format("the SBOM is not valid JSON, at byte {}", format_count(at)));
    }

   private:
    bool descend(int levels) {
      depth_ += levels;
      if (depth_ <= deepest_sbom) return true;
      throw ReadError(fmt::format("the SBOM is nested deeper than the limit of {} levels", deepest_sbom));
    }

    int depth_ = 0;
  } check;
  json::sax_parse(text, &check);
  return json::parse(text);
}

/// Empty if the object lacks it.
std::string text_field(const json& object, const char* key) {
  if (!object.is_object()) throw ReadError("the SBOM has a list entry that is no object");
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return {};
  if (!found->is_string()) throw ReadError(fmt::format("a '{}' in the SBOM is no string", key));
  auto text = found->get<std::string>();
  if (text.size() > longest_sbom_field) {
    throw ReadError(fmt::format("a '{}' in the SBOM passes the limit of {}", key, format_size(longest_sbom_field)));
  }
  return text;
}

std::span<const json> list_field(const json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return {};
  if (!found->is_array()) throw ReadError(fmt::format("'{}' in the SBOM is no list", key));
  return found->get_ref<const json::array_t&>();
}

void add_component(std::vector<Component>& components, Component component) {
  if (component.name.empty()) throw ReadError("the SBOM has a component without a name");
  if (components.size() == most_sbom_components) {
    throw ReadError(
        fmt::format("the SBOM has more than the limit of {}", format_count(components.size(), "component")));
  }
  components.push_back(std::move(component));
}

void read_cyclonedx(const json& parent, std::vector<Component>& components) {
  for (const json& entry : list_field(parent, "components")) {
    if (text_field(entry, "scope") == "excluded") continue;
    if (text_field(entry, "type") != "file") {
      add_component(components, {text_field(entry, "name"), text_field(entry, "version"), text_field(entry, "purl"),
                                 text_field(entry, "cpe")});
    }
    read_cyclonedx(entry, components);
  }
}

std::set<std::string> described_by_spdx(const json& document) {
  std::set<std::string> described;
  for (const json& id : list_field(document, "documentDescribes")) {
    if (id.is_string()) described.insert(id.get<std::string>());
  }
  for (const json& relation : list_field(document, "relationships")) {
    if (text_field(relation, "relationshipType") == "DESCRIBES")
      described.insert(text_field(relation, "relatedSpdxElement"));
  }
  return described;
}

void read_spdx(const json& document, std::vector<Component>& components) {
  const std::set<std::string> described = described_by_spdx(document);
  for (const json& entry : list_field(document, "packages")) {
    if (described.contains(text_field(entry, "SPDXID"))) continue;
    Component component{.name = text_field(entry, "name"), .version = text_field(entry, "versionInfo")};
    for (const json& reference : list_field(entry, "externalRefs")) {
      const std::string type = text_field(reference, "referenceType");
      if (type == "purl") component.purl = text_field(reference, "referenceLocator");
      if (type == "cpe23Type") component.cpe = text_field(reference, "referenceLocator");
    }
    add_component(components, std::move(component));
  }
}

}  // namespace

std::vector<Component> read_sbom(std::string_view text) {
  const json document = parse_sbom(text);
  std::vector<Component> components;
  if (document.is_object() && text_field(document, "bomFormat") == "CycloneDX") {
    read_cyclonedx(document, components);
  } else if (document.is_object() && document.contains("spdxVersion")) {
    read_spdx(document, components);
  } else {
    throw ReadError("the SBOM is neither CycloneDX nor SPDX 2");
  }
  return components;
}

}  // namespace dllscope::identify
