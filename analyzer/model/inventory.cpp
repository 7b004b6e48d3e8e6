#include "analyzer/model/inventory.hpp"

#include <algorithm>
#include <set>

#include "analyzer/base/text.hpp"
#include "analyzer/model/enum_names.hpp"

namespace dllscope {

bool Distribution::is_platform_specific() const {
  return std::ranges::any_of(tags, [](const WheelTag& tag) { return tag.platform != "any"; });
}

std::optional<PackageFile> Distribution::download() const {
  return conda_package && conda_package->size > 0 ? conda_package : wheel;
}

std::vector<std::string> Inventory::wheel_tags() const {
  std::set<std::string> texts;
  for (const Distribution& distribution : distributions) {
    if (!distribution.wheel || distribution.supporting) continue;
    for (const WheelTag& tag : distribution.tags) texts.insert(tag.text());
  }
  return {texts.begin(), texts.end()};
}

std::string_view Inventory::owner_name(FileId file) const {
  const DistributionId owner = files[file].distribution;
  return owner == no_distribution ? std::string_view{} : distributions[owner].name;
}

bool Inventory::is_judged(FileId file) const {
  const DistributionId owner = files[file].distribution;
  return (!files[file].supporting || files[file].is_view) &&
         (owner == no_distribution || !distributions[owner].supporting);
}

std::string_view Inventory::short_path(FileId file) const {
  const std::string_view path = files[file].path;
  for (const std::string& site : site_folders) {
    if (path.size() > site.size() && path[site.size()] == '/' && starts_with_ignoring_case(path, site)) {
      return path.substr(site.size() + 1);
    }
  }
  return path;
}

std::size_t Inventory::file_count() const { return std::ranges::count(files, false, &File::supporting); }

std::uint64_t Inventory::total_size() const {
  std::uint64_t total = 0;
  for (const File& file : files) total += file.supporting ? 0 : file.size;
  return total;
}

std::vector<std::string> Inventory::absent_requirements(DistributionId owner) const {
  std::set<std::string> absent;
  for (DistributionId id = 0; id < distributions.size(); ++id) {
    if (owner != no_distribution && owner != id) continue;
    for (const Requirement& requirement : distributions[id].requirements) {
      if (requirement.applies) absent.insert(requirement.name);
    }
  }
  for (const Distribution& distribution : distributions) {
    absent.erase(normalize_distribution_name(distribution.name));
    for (const std::string& provided : distribution.provides) absent.erase(provided);
  }
  return {absent.begin(), absent.end()};
}

std::string normalize_distribution_name(std::string_view name) {
  std::string normal;
  for (const char letter : fold_case(name)) {
    if (letter != '-' && letter != '_' && letter != '.') {
      normal += letter;
    } else if (!normal.ends_with('-')) {
      normal += '-';
    }
  }
  return normal;
}

std::string_view name_of(InputKind kind) {
  return pick_name(kind, {{InputKind::prefix, "prefix"},
                          {InputKind::folder, "folder"},
                          {InputKind::application, "application"},
                          {InputKind::wheels, "wheels"},
                          {InputKind::conda_packages, "conda_packages"},
                          {InputKind::binary, "binary"}});
}

}  // namespace dllscope
