#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/pe/image.hpp"

namespace dllscope::size {

/// A binary's data sections, in memory.
class DataBytes {
 public:
  /// Throws ReadError.
  explicit DataBytes(const pe::Image& image);

  /// From the address to the end of its section. Empty if that is no data.
  [[nodiscard]] std::string_view from(std::uint32_t address) const;
  /// Where the pointer at the address points. 0 unless that is inside the image.
  [[nodiscard]] std::uint32_t pointer(std::uint32_t address) const;
  /// The printable text at the address, which may be empty.
  [[nodiscard]] std::string_view text(std::uint32_t address) const;

  struct Piece {
    std::uint32_t address = 0;
    std::string bytes;
  };
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
  [[nodiscard]] std::uint32_t pointer_size() const { return pointer_size_; }

 private:
  std::vector<Piece> pieces_;
  std::uint64_t image_base_;
  std::uint32_t mapped_size_;
  std::uint32_t pointer_size_;
};

/// A position in CodeMap::units.
using UnitId = std::uint32_t;

/// A binary's code, cut into units, and what each refers to. A unit is a function of the exception table, or a block of
/// the code between those.
struct CodeMap {
  struct Unit {
    std::uint32_t address = 0;
    std::uint32_t size = 0;
    bool is_function = false;
  };
  struct Reference {
    UnitId from = 0;
    std::uint32_t to = 0;

    friend auto operator<=>(const Reference&, const Reference&) = default;
  };

  /// They rise, and cover the executable sections.
  std::vector<Unit> units;
  /// To units that are called, or whose address is taken. Sorted.
  std::vector<Reference> calls;
  /// To addresses outside the code. Sorted by address.
  std::vector<Reference> data_uses;
  /// The unit of each row of the exception table.
  std::vector<UnitId> rows;
  std::uint32_t row_size = 0;
  /// Of functions. Bytes that only look like a call rarely lead to such an address.
  std::uint32_t alignment = 16;

  /// The unit that starts at the address, or holds it if it is no function. `units.size()` if there is none.
  [[nodiscard]] UnitId entered_at(std::uint32_t address) const;

  /// For each kibibyte of the image, the first unit that reaches into it.
  std::vector<UnitId> index;
};

/// Finds references by their bytes, since decoding hundreds of megabytes would take a minute. Throws ReadError.
CodeMap map_code(const pe::Image& image);

}  // namespace dllscope::size
