#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/paged_file.hpp"

namespace dllscope::pe {

/// Positions in the optional header's list of tables.
enum class Directory : std::uint8_t {
  exports = 0,
  imports = 1,
  resources = 2,
  exceptions = 3,
  certificate = 4,
  relocations = 5,
  debug = 6,
  tls = 9,
  load_config = 10,
  delay_imports = 13,
  dotnet = 14,
};

inline constexpr std::size_t directory_count = 16;
inline constexpr std::size_t section_header_size = 40;

/// The headers of a file, parted but not decoded.
struct Headers {
  /// From the PE signature up to the directories.
  std::string fixed_part;
  std::array<Extent, directory_count> directories{};
  std::string section_table;
  /// PE32+, with pointers of 64 bits.
  bool wide = true;

  /// Empty if the file has no such table.
  [[nodiscard]] Extent operator[](Directory directory) const {
    return directories[static_cast<std::size_t>(directory)];
  }
};

/// Checks that the headers of a PE file are whole. Throws ReadError.
Headers find_headers(PagedFile& file);

/// A binary with all that the headers say. Throws ReadError unless the file holds all that they promise.
Binary decode_headers(PagedFile& file, const Headers& headers);

/// Finds the COFF symbols, and gives sections their long names. Both lie at the file's end. Throws ReadError.
void read_coff_tables(PagedFile& file, const Headers& headers, Binary& binary);

}  // namespace dllscope::pe
