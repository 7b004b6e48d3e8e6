#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzer/model/inventory.hpp"

namespace dllscope {

enum class ContentKind : std::uint8_t {
  code,
  read_only_data,
  writable_data,
  gpu_code,
  resources,
  relocations,
  debug_data,
  signature,
  overlay,
  headers,
  static_library,
  import_library,
  pdb,
  python,
  other,
};

/// How a binary comes to be mapped.
enum class Reach : std::uint8_t { import_path, first_use, no_reference, not_binary };

/// Bytes of one kind in one section of one file.
struct Portion {
  FileId file = no_file;
  /// Empty outside sections.
  std::string section;
  ContentKind kind = ContentKind::other;
  /// For GPU code.
  std::string architecture;
  std::uint64_t disk_size = 0;
  std::uint64_t mapped_size = 0;
};

/// Every byte of an environment, once.
struct Ledger {
  /// Sorted by file. Those of one file add up to its size.
  std::vector<Portion> portions;
  /// By file, over all loads. Empty unless it was asked for, since it needs a survey.
  std::vector<Reach> reach;
};

}  // namespace dllscope
