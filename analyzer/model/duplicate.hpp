#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/model/inventory.hpp"

namespace dllscope {

enum class DuplicateKind : std::uint8_t {
  /// Equal bytes, under any names.
  identical,
  /// Other bytes, but the same code, exports and imports once hashes are taken off the DLL names.
  renamed,
  /// DLLs of one name, with different code.
  same_name,
};

/// The copies that one statement maps.
struct ImportOrder {
  std::string statement;
  /// In load order. Of copies with one name, the first serves every importer of that name.
  std::vector<FileId> mapped;
};

struct Duplicate {
  DuplicateKind kind = DuplicateKind::identical;
  /// Sorted.
  std::vector<FileId> files;
  /// The size of all but the largest copy.
  std::uint64_t wasted = 0;
  /// Statements that map a copy, and both orders of those that map different ones. Empty unless it was asked for.
  std::vector<ImportOrder> orders;
};

/// Counts a file once, even if it stands in several groups.
std::uint64_t total_wasted(std::span<const Duplicate> duplicates, const Inventory& inventory);

std::string_view name_of(DuplicateKind kind);

}  // namespace dllscope
