#include "analyzer/model/duplicate.hpp"

#include <algorithm>
#include <set>

#include "analyzer/model/enum_names.hpp"

namespace dllscope {

std::uint64_t total_wasted(std::span<const Duplicate> duplicates, const Inventory& inventory) {
  const auto size_of = [&](FileId file) { return inventory.files[file].size; };
  std::set<FileId> spare;
  std::uint64_t total = 0;
  for (const Duplicate& duplicate : duplicates) {
    const FileId largest = std::ranges::max(duplicate.files, {}, size_of);
    for (const FileId file : duplicate.files) {
      if (file != largest && spare.insert(file).second) total += size_of(file);
    }
  }
  return total;
}

std::string_view name_of(DuplicateKind kind) {
  return pick_name(kind, {{DuplicateKind::identical, "identical"},
                          {DuplicateKind::renamed, "renamed"},
                          {DuplicateKind::same_name, "same-name"}});
}

}  // namespace dllscope
