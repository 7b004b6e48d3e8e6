#include "analyzer/input/tree/merge_parts.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "analyzer/base/paths.hpp"
#include "analyzer/base/text.hpp"
#include "analyzer/input/metadata/names.hpp"
#include "analyzer/input/tree/file_list.hpp"
#include "analyzer/input/tree/plain_code.hpp"

namespace dllscope::input {
namespace {

/// Where a file of the merged tree came from.
struct Origin {
  const Storage* storage;
  FileId file;
};

class MergedStorage : public Storage {
 public:
  MergedStorage(std::vector<std::shared_ptr<const Storage>> storages, std::vector<Origin> origins)
      : storages_(std::move(storages)), origins_(std::move(origins)) {}

  [[nodiscard]] std::unique_ptr<ByteSource> open(FileId file) const override {
    return origins_[file].storage->open(origins_[file].file);
  }

 private:
  std::vector<std::shared_ptr<const Storage>> storages_;
  std::vector<Origin> origins_;
};

bool known_to_differ(const File& left, const File& right) {
  if (left.size != right.size) return true;
  if (left.crc32 && right.crc32) return left.crc32 != right.crc32;
  return !left.recorded_sha256.empty() && !right.recorded_sha256.empty() &&
         left.recorded_sha256 != right.recorded_sha256;
}

/// Takes in parts from the strongest to the weakest. Until `finish`, files and distributions stand in that order.
class Merger {
 public:
  explicit Merger(const Inventory& first)
      : merged_{.name = first.name,
                .kind = first.kind,
                .target = first.target,
                .site_folders = first.site_folders,
                .application = first.application} {}

  void add(const Part& part, bool supporting) {
    const Inventory& inventory = part.inventory;
    const std::vector<DistributionId> owners = add_distributions(inventory, supporting);
    const auto is_kept = [&](DistributionId owner) {
      return owner == no_distribution || owners[owner] != no_distribution;
    };
    for (FileId id = 0; id < inventory.files.size(); ++id) {
      File file = inventory.files[id];
      if (!is_kept(file.distribution)) continue;
      if (supporting) file.path = place(inventory, file.path);
      if (file.distribution != no_distribution) file.distribution = owners[file.distribution];
      file.supporting = file.supporting || supporting;
      merged_.files.push_back(std::move(file));
      origins_.push_back({part.storage.get(), id});
      const File& added = merged_.files.back();
      if (ends_with_ignoring_case(added.path, "__init__.py")) {
        package_sources_.try_emplace({added.distribution, added.path}, origins_.back());
      }
    }
    const auto placed = [&](const std::string& path) { return supporting ? place(inventory, path) : path; };
    for (const Alias& alias : inventory.aliases) {
      aliases_.emplace_back(placed(alias.path), placed(inventory.files[alias.file].path));
    }
    if (!supporting) {
      for (const FileConflict& conflict : inventory.conflicts) {
        conflicts_.emplace_back(
            inventory.files[conflict.file].path,
            FileConflict{.kept = owners[conflict.kept], .overwritten = owners[conflict.overwritten]});
      }
      merged_.notes.insert(merged_.notes.end(), inventory.notes.begin(), inventory.notes.end());
    }
    merged_.diagnostics.insert(merged_.diagnostics.end(), inventory.diagnostics.begin(), inventory.diagnostics.end());
    storages_.push_back(part.storage);
  }

  Part finish() && {
    std::vector<Origin> origins;
    for (const std::size_t position : sort_files(merged_.files, std::bind_front(&Merger::note_clash, this))) {
      origins.push_back(origins_[position]);
    }
    for (auto& [path, conflict] : conflicts_) {
      conflict.file = find_file(merged_, path);
      merged_.conflicts.push_back(conflict);
    }
    restore_aliases();
    sort_distributions();
    return {std::move(merged_), std::make_shared<MergedStorage>(std::move(storages_), std::move(origins))};
  }

 private:
  /// Returns the new id of each, or `no_distribution` for one that gives way.
  std::vector<DistributionId> add_distributions(const Inventory& inventory, bool supporting) {
    std::vector<DistributionId> ids;
    for (const Distribution& distribution : inventory.distributions) {
      const bool is_new = names_.insert(distribution);
      if (supporting && !is_new) {
        ids.push_back(no_distribution);
        continue;
      }
      ids.push_back(static_cast<DistributionId>(merged_.distributions.size()));
      merged_.distributions.push_back(distribution);
      merged_.distributions.back().supporting = supporting;
    }
    return ids;
  }

  /// Moves what lies in a site folder of `inventory` into ours.
  [[nodiscard]] std::string place(const Inventory& inventory, const std::string& path) const {
    for (const std::string& site : inventory.site_folders) {
      if (is_within(path, site)) return join_path(merged_.site_folders.front(), path_below(path, site));
    }
    return path;
  }

  [[nodiscard]] std::optional<std::string> code_of(const File& file) const {
    const auto found = package_sources_.find({file.distribution, file.path});
    if (found == package_sources_.end()) return std::nullopt;
    return plain_package_code(*found->second.storage, found->second.file, file);
  }

  void note_clash(const File& dropped, const File& kept, FileId kept_id) {
    if (dropped.distribution == no_distribution || kept.distribution == no_distribution) return;
    if (dropped.distribution == kept.distribution || !known_to_differ(dropped, kept)) return;
    if (const std::optional<std::string> code = code_of(dropped); code && code == code_of(kept)) return;
    merged_.conflicts.push_back({.file = kept_id, .kept = kept.distribution, .overwritten = dropped.distribution});
  }

  void restore_aliases() {
    std::vector<Alias> aliases;
    for (auto& [path, target] : aliases_) {
      const FileId file = find_file(merged_, target);
      if (file != no_file && find_file(merged_, path) == no_file) aliases.push_back({std::move(path), file});
    }
    std::ranges::stable_sort(aliases, PathOrder{}, &Alias::path);
    merged_.aliases = std::move(aliases);
  }

  void sort_distributions() {
    std::vector<std::pair<std::string, DistributionId>> order;
    for (const Distribution& each : merged_.distributions) {
      order.emplace_back(normalize_distribution_name(each.name), static_cast<DistributionId>(order.size()));
    }
    std::ranges::sort(order);
    std::vector<DistributionId> new_ids(order.size());
    std::vector<Distribution> sorted;
    for (const auto& [name, old_id] : order) {
      new_ids[old_id] = static_cast<DistributionId>(sorted.size());
      sorted.push_back(std::move(merged_.distributions[old_id]));
    }
    merged_.distributions = std::move(sorted);
    for (File& file : merged_.files) {
      if (file.distribution != no_distribution) file.distribution = new_ids[file.distribution];
    }
    for (FileConflict& conflict : merged_.conflicts) {
      conflict = {conflict.file, new_ids[conflict.kept], new_ids[conflict.overwritten]};
    }
  }

  Inventory merged_;
  DistributionNames names_;
  std::vector<Origin> origins_;
  /// Each `__init__.py`, by its owner and path.
  std::map<std::pair<DistributionId, std::string>, Origin> package_sources_;
  std::vector<std::shared_ptr<const Storage>> storages_;
  // Files change their ids in the merge, so these go by path.
  std::vector<std::pair<std::string, std::string>> aliases_;
  std::vector<std::pair<std::string, FileConflict>> conflicts_;
};

}  // namespace

Part merge_parts(std::span<const Part* const> parts, std::span<const Part* const> supporting) {
  Merger merger(parts.front()->inventory);
  for (const Part* part : std::views::reverse(parts)) merger.add(*part, false);
  for (const Part* part : supporting) merger.add(*part, true);
  return std::move(merger).finish();
}

}  // namespace dllscope::input
