#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analyzer/pe/contents/chunks.hpp"

namespace dllscope::pe {

/// Searches a binary's data for the names of DLLs .
class MarkerSearch {
 public:
  void search(const Chunk& chunk);

  /// What was found, without the names that the import and export tables hold.
  [[nodiscard]] Markers finish(std::span<const std::uint32_t> import_names, Extent export_table) const;

 private:
  struct FoundName {
    std::string name;
    std::uint64_t address = 0;
  };

  void read_dll_name(const Chunk& chunk, std::size_t dot, std::size_t letter_size);

  std::vector<FoundName> names_;
};

}  // namespace dllscope::pe
