#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// The exception table of an x64 image, which gives the bounds of every function that calls another. It can have a
/// million rows, so only the blocks that a search touches are read. Searches throw ReadError.
class FunctionTable {
 public:
  /// `image` must outlive it.
  explicit FunctionTable(const Image& image);

  /// The bounds of the row that holds `address`. If it starts there, with the rows that continue it.
  std::optional<Extent> find(std::uint32_t address);

 private:
  struct RuntimeFunction {
    std::uint32_t begin_address = 0;
    std::uint32_t end_address = 0;
    std::uint32_t unwind_info_address = 0;
  };

  RuntimeFunction row(std::size_t position);
  [[nodiscard]] bool continues_a_function(const RuntimeFunction& row) const;

  const Image* image_;
  std::size_t size_;
  std::vector<std::string> blocks_;
};

}  // namespace dllscope::pe
