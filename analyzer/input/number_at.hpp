#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "analyzer/base/errors.hpp"

namespace dllscope::input {

/// The little-endian number at `offset`. Throws ReadError if it does not lie within `bytes`.
template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) throw ReadError("a table ends too early");
  Number value = 0;
  for (std::size_t i = 0; i < sizeof(Number); ++i) {
    value |= static_cast<Number>(std::uint64_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i));
  }
  return value;
}

}  // namespace dllscope::input
