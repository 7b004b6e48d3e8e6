#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "analyzer/base/errors.hpp"

namespace dllscope::input {

/// The bytes of one file, on disk or in an archive. For one thread at a time. Reading forwards is cheapest.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills all of `out`, or throws ReadError.
  virtual void read(std::uint64_t offset, std::span<char> out) = 0;
  /// Throws ReadError unless the bytes match the archive's checksum. Inflates only what `read` has not yet passed.
  virtual void verify() {}
};

/// Up to `most` bytes: fewer where the file ends. Throws ReadError.
inline std::string read_available(ByteSource& source, std::uint64_t offset, std::uint64_t most) {
  if (offset >= source.size()) return {};
  std::string bytes(std::min(most, source.size() - offset), '\0');
  source.read(offset, bytes);
  return bytes;
}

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
