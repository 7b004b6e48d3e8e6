#pragma once

#include <cstdint>
#include <span>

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

}  // namespace dllscope::input
