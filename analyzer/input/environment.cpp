#include "analyzer/input/environment.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/paths.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::input {
namespace {

constexpr std::uint64_t largest_text_file = 128 * mib;

std::string folded_name(const FolderEntry& entry) { return fold_case(entry.name); }

}  // namespace

Environment::Environment(Inventory inventory, std::unique_ptr<Storage> storage)
    : inventory_(std::make_shared<const Inventory>(std::move(inventory))), storage_(std::move(storage)) {
  folders_[""];
  for (FileId file = 0; file < inventory_->files.size(); ++file) {
    FolderEntry entry{.file = file};
    // Climbs until it meets a folder that is known already.
    for (std::string_view path = inventory_->files[file].path;; path = parent_folder(path)) {
      const auto [folder, is_new] = folders_.try_emplace(fold_case(parent_folder(path)));
      entry.name = file_name(path);
      folder->second.push_back(entry);
      if (!is_new) break;
      entry.file = no_file;
    }
  }
  for (auto& [path, entries] : folders_) std::ranges::stable_sort(entries, {}, folded_name);
}

FileId Environment::find(std::string_view path) const {
  const std::span<const FolderEntry> entries = list(parent_folder(path));
  const std::string name = fold_case(file_name(path));
  const auto found = std::ranges::lower_bound(entries, name, {}, folded_name);
  return found != entries.end() && folded_name(*found) == name ? found->file : no_file;
}

bool Environment::is_folder(std::string_view path) const { return folders_.contains(fold_case(path)); }

std::span<const FolderEntry> Environment::list(std::string_view folder) const {
  const auto found = folders_.find(fold_case(folder));
  return found == folders_.end() ? std::span<const FolderEntry>{} : found->second;
}

std::string Environment::read(FileId file) const {
  const std::unique_ptr<ByteSource> source = open(file);
  if (source->size() > largest_text_file) {
    throw ReadError(fmt::format("larger than {}, the limit for a text file", format_size(largest_text_file)));
  }
  std::string contents(source->size(), '\0');
  source->read(0, contents);
  source->verify();
  return contents;
}

}  // namespace dllscope::input
