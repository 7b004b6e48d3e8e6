#include "analyzer/loader/catalog.hpp"

#include "analyzer/base/paths.hpp"

namespace dllscope::loader {

Catalog::Catalog(const Inventory& inventory, const Binaries& binaries, const StartupFacts& startup)
    : inventory_(&inventory),
      binaries_(&binaries),
      startup_(&startup),
      absent_requirements_(inventory.absent_requirements()) {
  for (const Binary& binary : binaries) {
    const std::string path = fold_case(inventory.files[binary.file].path);
    by_name_[std::string(file_name(path))].push_back(binary.file);
    by_path_.emplace(path, binary.file);
  }
  for (const Alias& alias : inventory.aliases) {
    if (binaries.find(alias.file) != nullptr) by_path_.emplace(fold_case(alias.path), alias.file);
  }
}

FileId Catalog::at(std::string_view path) const {
  const auto found = by_path_.find(fold_case(path));
  return found == by_path_.end() ? no_file : found->second;
}

std::span<const FileId> Catalog::named(std::string_view name) const {
  const auto found = by_name_.find(fold_case(name));
  return found == by_name_.end() ? std::span<const FileId>{} : found->second;
}

std::vector<FileId> Catalog::matching(std::string_view pattern) const {
  const std::string folded = fold_case(pattern);
  const std::string_view fixed = std::string_view(folded).substr(0, folded.find_first_of("*?"));
  std::vector<FileId> files;
  for (auto at = by_path_.lower_bound(fixed); at != by_path_.end() && at->first.starts_with(fixed); ++at) {
    if (matches_wildcard(folded, at->first)) files.push_back(at->second);
  }
  return files;
}

}  // namespace dllscope::loader
