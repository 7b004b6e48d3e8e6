#include "analyzer/input/environment.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/input/limits.hpp"
#include "analyzer/input/tree/file_list.hpp"

namespace dllscope::input {

std::string Storage::read(FileId file) const {
  const std::unique_ptr<ByteSource> source = open(file);
  if (source->size() > limits::text_file) {
    throw ReadError(fmt::format("larger than {}, the limit for a text file", format_size(limits::text_file)));
  }
  std::string contents(source->size(), '\0');
  source->read(0, contents);
  source->verify();
  return contents;
}

Environment::Environment(Inventory inventory, std::shared_ptr<const Storage> storage)
    : inventory_(std::make_shared<const Inventory>(std::move(inventory))), storage_(std::move(storage)) {
  folders_[""];
  for (FileId file = 0; file < inventory_->files.size(); ++file) add_to_folders(inventory_->files[file].path, file);
  for (const Alias& alias : inventory_->aliases) add_to_folders(alias.path, alias.file);
  for (auto& [path, entries] : folders_) {
    if (!std::ranges::is_sorted(entries, PathOrder{}, &FolderEntry::name)) {
      std::ranges::stable_sort(entries, PathOrder{}, &FolderEntry::name);
    }
  }
}

void Environment::add_to_folders(std::string_view path, FileId file) {
  // Climbs until it meets a folder that is known already.
  for (bool climbing = true; climbing; path = parent_folder(path)) {
    const auto [folder, is_new] = folders_.try_emplace(fold_case(parent_folder(path)));
    folder->second.push_back({.name = file_name(path), .file = std::exchange(file, no_file)});
    climbing = is_new;
  }
}

FileId Environment::find(std::string_view path) const { return find_file(*inventory_, path); }

bool Environment::is_folder(std::string_view path) const { return folders_.contains(fold_case(path)); }

std::span<const FolderEntry> Environment::list(std::string_view folder) const {
  const auto found = folders_.find(fold_case(folder));
  return found == folders_.end() ? std::span<const FolderEntry>{} : found->second;
}

}  // namespace dllscope::input
