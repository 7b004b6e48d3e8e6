#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "analyzer/model/binary.hpp"
#include "analyzer/pe/paged_file.hpp"

namespace LIEF::PE {
class Binary;
}

namespace dllscope::pe {

/// Positions among the optional header's data directories.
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
  clr_header = 14,
};

inline constexpr std::size_t directory_count = 16;

/// The headers and the section table of a file.
struct Headers {
  std::shared_ptr<const LIEF::PE::Binary> parsed;
  std::array<Extent, directory_count> directories{};
  /// Pointers have 64 bits.
  bool is_pe32_plus = true;

  /// Empty if the file has no such table.
  [[nodiscard]] Extent operator[](Directory directory) const {
    return directories[static_cast<std::size_t>(directory)];
  }
};

/// Throws a ReadError that names the fault unless the headers are whole.
Headers read_headers(PagedFile& file);

/// A binary with all that the headers say. Throws ReadError unless the file holds all that they promise.
Binary decode_headers(PagedFile& file, const Headers& headers);

/// Finds the COFF symbols, and gives sections their long names. Both lie at the file's end. Throws ReadError.
void read_coff_tables(PagedFile& file, const Headers& headers, Binary& binary);

}  // namespace dllscope::pe
