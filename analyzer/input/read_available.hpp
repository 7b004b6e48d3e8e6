#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// Up to `most` bytes: fewer where the file ends. Throws ReadError.
inline std::string read_available(ByteSource& source, std::uint64_t offset, std::uint64_t most) {
  if (offset >= source.size()) return {};
  std::string bytes(std::min(most, source.size() - offset), '\0');
  source.read(offset, bytes);
  return bytes;
}

}  // namespace dllscope::input
