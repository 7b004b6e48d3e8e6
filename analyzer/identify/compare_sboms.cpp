// An SBOM is a claim, and often one file for all platforms: it can list what this wheel lacks, and omit what it has.
// A distribution's SBOMs are taken together, since build tools write one each.
#include "analyzer/identify/compare_sboms.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/decode_text.hpp"
#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/identify/read_sbom.hpp"
#include "analyzer/identify/rows.hpp"

namespace dllscope::identify {
namespace {

/// "cargo" for "pkg:cargo/pyo3@0.30.1". Systems' packages and source archives are native code.
std::string ecosystem_of(std::string_view purl) {
  for (const std::string_view type : {"cargo", "golang", "pypi", "npm", "maven"}) {
    if (purl.starts_with(fmt::format("pkg:{}/", type))) return std::string(type);
  }
  return std::string(native_ecosystem);
}

/// The distribution's own extensions, and crates from its own source tree.
bool is_own_part(const Component& component, const Distribution& owner) {
  constexpr std::string_view pypi = "pkg:pypi/";
  const std::string_view purl = component.purl;
  if (purl.find("download_url=file:") != std::string_view::npos) return true;
  if (!purl.starts_with(pypi)) return false;
  const std::string_view name = purl.substr(pypi.size(), purl.find_first_of("@?#") - pypi.size());
  return normalize_distribution_name(name) == normalize_distribution_name(owner.name);
}

/// The names under which a component may have been found. "libjpeg / libjpeg-turbo" gives two.
std::vector<std::string> native_names(std::string_view written) {
  std::vector<std::string> names;
  for (const std::string_view choice : split(written, '/')) {
    if (const KnownLibrary* known = find_known_library(choice)) names.emplace_back(known->name);
  }
  if (names.empty()) names.push_back(fold_case(written));
  return names;
}

/// "v1.3", "1.3.0" and "1.3.0-2" are one release. A file may show fewer parts than the release has.
bool same_release(std::string_view declared, std::string_view found) {
  const auto parts_of = [](std::string_view version) {
    if (version.starts_with('v')) version.remove_prefix(1);
    return split(version.substr(0, version.find_first_of("-+")), '.');
  };
  const auto claimed = parts_of(declared);
  const auto shown = parts_of(found);
  for (std::size_t at = 0; at < shown.size(); ++at) {
    if (shown[at] != (at < claimed.size() ? claimed[at] : "0")) return false;
  }
  return true;
}

class Comparer {
 public:
  /// `found` are those of one distribution.
  explicit Comparer(const std::vector<const Library*>& found) {
    for (const Library* library : found) found_[qualified_name(*library)].insert(library->version);
  }

  void add_claim(const Component& component, FileId sbom) {
    Library claim{.name = component.name,
                  .version = component.version,
                  .file = sbom,
                  .linkage = Linkage::declared,
                  .ecosystem = ecosystem_of(component.purl),
                  .evidence = {"the SBOM lists it"},
                  .purl = component.purl,
                  .cpe = component.cpe};
    if (claim.ecosystem == native_ecosystem) {
      const std::vector<std::string> names = native_names(component.name);
      const auto found = std::ranges::find_if(names, [&](const std::string& name) { return found_.contains(name); });
      claim.name = found == names.end() ? names.front() : *found;
    }
    const std::string name = qualified_name(claim);
    if (claimed_[name].insert(claim.version).second && !found_.contains(name)) declared_.push_back(std::move(claim));
  }

  void finish(SbomComparison& comparison, std::vector<Library>& declared) && {
    for (const auto& [name, versions] : found_) {
      for (const std::string& version : versions) {
        if (!version.empty() || versions.size() == 1) judge(name, version, comparison);
      }
    }
    sort_libraries(declared_);
    for (Library& library : declared_) {
      comparison.without_evidence.push_back(name_and_version(library));
      declared.push_back(std::move(library));
    }
  }

 private:
  void judge(const std::string& name, const std::string& version, SbomComparison& comparison) const {
    const std::string label = version.empty() ? name : name + ' ' + version;
    const auto claims = claimed_.find(name);
    if (claims == claimed_.end()) return comparison.omitted.push_back(label);
    const bool agrees = version.empty() || std::ranges::any_of(claims->second, [&](const std::string& declared) {
                          return declared.empty() || same_release(declared, version);
                        });
    if (agrees) return comparison.confirmed.push_back(label);
    comparison.other_versions.push_back({name, *claims->second.begin(), version});
  }

  // Versions by qualified name.
  std::map<std::string, std::set<std::string>> found_;
  std::map<std::string, std::set<std::string>> claimed_;
  std::vector<Library> declared_;
};

std::map<DistributionId, std::vector<FileId>> sbom_files(const Inventory& inventory) {
  std::map<DistributionId, std::vector<FileId>> files;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    const File& file = inventory.files[id];
    if (file.supporting || file.distribution == no_distribution) continue;
    if (matches_wildcard("*.dist-info/sboms/*", file.path)) files[file.distribution].push_back(id);
  }
  return files;
}

/// `room` is what the distribution's earlier SBOMs have left of the limit.
std::vector<Component> read_components(const input::Environment& environment, FileId file, std::uint64_t& room) {
  const std::uint64_t size = environment.inventory().files[file].size;
  if (size > room) {
    throw ReadError(fmt::format("the distribution's SBOMs pass the limit of {}", format_size(largest_sbom)));
  }
  room -= size;
  return read_sbom(decode_text(environment.read(file)));
}

}  // namespace

ShippedSboms compare_sboms(const input::Environment& environment, std::span<const Library> found) {
  const Inventory& inventory = environment.inventory();
  std::map<DistributionId, std::vector<const Library*>> by_owner;
  for (const Library& library : found) by_owner[inventory.files[library.file].distribution].push_back(&library);

  ShippedSboms result;
  for (const auto& [owner, files] : sbom_files(inventory)) {
    Comparer comparer(by_owner[owner]);
    SbomComparison comparison{.distribution = owner};
    std::uint64_t room = largest_sbom;
    for (const FileId file : files) {
      const std::string& path = inventory.files[file].path;
      if (!ends_with_ignoring_case(path, ".json")) {
        result.diagnostics.push_back({path, "it was not compared, since only SBOMs in JSON are read", false});
        continue;
      }
      try {
        for (const Component& component : read_components(environment, file, room)) {
          if (!is_own_part(component, inventory.distributions[owner])) comparer.add_claim(component, file);
        }
        comparison.files.push_back(file);
      } catch (const ReadError& error) {
        result.diagnostics.push_back({path, error.what()});
      }
    }
    if (comparison.files.empty()) continue;
    std::move(comparer).finish(comparison, result.declared);
    // What seems omitted may stand in the SBOM that could not be read.
    if (comparison.files.size() < files.size()) comparison.omitted.clear();
    result.comparisons.push_back(std::move(comparison));
  }
  return result;
}

}  // namespace dllscope::identify
