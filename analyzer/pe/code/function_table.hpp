#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// The exception table of an x64 or ARM64 image, which gives the bounds of every function that calls another. It can
/// have a million rows, so only the blocks that a search touches are read. Searches throw ReadError.
class FunctionTable {
 public:
  /// `image` must outlive it.
  explicit FunctionTable(const Image& image);

  /// The bounds of the row that holds `address`. If it starts there, with the rows that continue it.
  std::optional<Extent> find(std::uint32_t address);

 private:
  /// A 32-bit field of a RUNTIME_FUNCTION. The first is BeginAddress, and the last says how to unwind.
  std::uint32_t field(std::size_t row, std::size_t number);
  std::uint64_t end_address(std::size_t row);
  bool continues_a_function(std::size_t row);

  const Image* image_;
  bool is_arm64_;
  std::size_t row_size_;
  std::size_t rows_ = 0;
  std::vector<std::string> blocks_;
};

}  // namespace dllscope::pe
