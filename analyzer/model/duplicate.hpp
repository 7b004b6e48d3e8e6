#pragma once

#include <cstdint>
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

struct Duplicate {
  DuplicateKind kind = DuplicateKind::identical;
  std::vector<FileId> files;
  /// The size of all but the largest copy.
  std::uint64_t wasted = 0;
};

}  // namespace dllscope
