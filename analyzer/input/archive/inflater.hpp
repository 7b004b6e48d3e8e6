#pragma once

#include <cstdint>
#include <memory>
#include <span>

struct inflate_state;

// All that we use of a compression library.
namespace dllscope::input {

/// Decodes one raw deflate stream. A copy goes on from the same point.
class Inflater {
 public:
  struct Step {
    std::size_t consumed = 0;
    std::size_t produced = 0;
  };

  Inflater();
  Inflater(const Inflater& other);
  Inflater& operator=(const Inflater& other);
  ~Inflater();

  /// Works until `input` is used up, `output` is full or the stream ends. Throws ReadError.
  Step inflate(std::span<const char> input, std::span<char> output);
  [[nodiscard]] bool finished() const;

 private:
  std::unique_ptr<inflate_state> state_;
};

/// Continues zlib's Adler-32, which starts at 1, over `bytes`.
std::uint32_t extend_adler32(std::uint32_t sum, std::span<const char> bytes);

/// Continues zip's CRC-32, which starts at 0, over `bytes`.
std::uint32_t extend_crc32(std::uint32_t crc, std::span<const char> bytes);

}  // namespace dllscope::input
