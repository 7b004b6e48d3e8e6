#include "analyzer/input/tree/borrow_sources.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"
#include "analyzer/input/tree/added_files.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {
namespace {

/// The path below the entry of `sys.path` that holds the file. For a script, its name.
std::string_view import_path_of(const Inventory& inventory, FileId file) {
  const std::string& path = inventory.files[file].path;
  std::string_view below = inventory.short_path(file);
  if (!inventory.application) return below;
  if (std::ranges::count(inventory.application->scripts, path) > 0) return file_name(path);
  for (const std::string& entry : inventory.application->search_path) {
    if (find_file(inventory, entry) != no_file && is_within(path, entry)) below = path_below(path, entry);
  }
  return below;
}

FileId find_in_sites(const Inventory& inventory, std::string_view path) {
  for (const std::string& site : inventory.site_folders) {
    if (const FileId file = find_file(inventory, join_path(site, path)); file != no_file) return file;
  }
  return no_file;
}

/// Only its name and version come along, since the application holds just a part of it.
DistributionId borrow_owner(Inventory& inventory, const Distribution& owner) {
  const auto found = std::ranges::find(inventory.distributions, owner.name, &Distribution::name);
  const auto id = static_cast<DistributionId>(found - inventory.distributions.begin());
  if (found == inventory.distributions.end()) {
    inventory.distributions.push_back({.name = owner.name, .version = owner.version, .tags = owner.tags});
  }
  return id;
}

void put_owners_in_order(Inventory& inventory) {
  std::vector<Distribution>& owners = inventory.distributions;
  std::vector<DistributionId> order(owners.size());
  std::iota(order.begin(), order.end(), DistributionId{0});
  std::ranges::stable_sort(order, {}, [&](DistributionId id) { return normalize_distribution_name(owners[id].name); });
  std::vector<DistributionId> new_ids(order.size());
  std::vector<Distribution> sorted;
  for (const DistributionId id : order) {
    new_ids[id] = static_cast<DistributionId>(sorted.size());
    sorted.push_back(std::move(owners[id]));
  }
  owners = std::move(sorted);
  for (File& file : inventory.files) {
    if (file.distribution != no_distribution) file.distribution = new_ids[file.distribution];
  }
  for (FileConflict& conflict : inventory.conflicts) {
    conflict = {conflict.file, new_ids[conflict.kept], new_ids[conflict.overwritten]};
  }
}

}  // namespace

void borrow_sources(Part& part, const Part& lender) {
  Inventory& inventory = part.inventory;
  std::vector<AddedFile> sources;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    File& file = inventory.files[id];
    const std::size_t surplus = file.path.ends_with(".pyc") ? 1 : 0;
    const std::string_view path = import_path_of(inventory, id);
    const FileId twin = find_in_sites(lender.inventory, path.substr(0, path.size() - surplus));
    if (twin == no_file) continue;
    const File& lent = lender.inventory.files[twin];
    if (file.distribution == no_distribution && lent.distribution != no_distribution) {
      file.distribution = borrow_owner(inventory, lender.inventory.distributions[lent.distribution]);
    }
    if (surplus == 0) continue;
    sources.push_back({view_at(file.path.substr(0, file.path.size() - surplus), lent.size),
                       [storage = lender.storage, twin] { return storage->open(twin); }});
    sources.back().file.distribution = file.distribution;
  }
  inventory.notes.push_back(fmt::format("Took {} from {}, trusting that the bytecode was made from them.",
                                        format_count(sources.size(), "source"), lender.inventory.name));
  add_files(part, std::move(sources));
  put_owners_in_order(inventory);
}

}  // namespace dllscope::input
