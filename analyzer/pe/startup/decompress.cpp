#include "analyzer/pe/startup/decompress.hpp"

#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>

namespace dllscope::pe {
namespace {

// Each of these fills as much of `out` as it can, and says how much that was.

std::size_t decompress_zlib(std::string_view data, std::string& out) {
  auto size = static_cast<uLongf>(out.size());
  uncompress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(data.data()),
             static_cast<uLong>(data.size()));
  return size;
}

std::size_t decompress_bzip2(std::string_view data, std::string& out) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) return 0;
  stream.next_in = const_cast<char*>(data.data());  // It only reads.
  stream.avail_in = static_cast<unsigned>(data.size());
  stream.next_out = out.data();
  stream.avail_out = static_cast<unsigned>(out.size());
  BZ2_bzDecompress(&stream);
  BZ2_bzDecompressEnd(&stream);
  return out.size() - stream.avail_out;
}

std::size_t decompress_zstd(std::string_view data, std::string& out) {
  ZSTD_DStream* stream = ZSTD_createDStream();
  if (stream == nullptr) return 0;
  ZSTD_inBuffer input{data.data(), data.size(), 0};
  ZSTD_outBuffer output{out.data(), out.size(), 0};
  ZSTD_decompressStream(stream, &output, &input);
  ZSTD_freeDStream(stream);
  return output.pos;
}

/// Reads zeros past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view data) : data_(data) {}

  [[nodiscard]] bool at_end() const { return position_ >= data_.size(); }
  std::size_t next() { return at_end() ? 0 : static_cast<unsigned char>(data_[position_++]); }

 private:
  std::string_view data_;
  std::size_t position_ = 0;
};

struct Match {
  /// From the end of the earlier text to the end of the output.
  std::size_t gap = 0;
  std::size_t length = 0;
};

/// The top bits of the first two bytes choose among three forms, for gaps of 7, 9 and 14 bits.
Match read_match(ByteReader& reader) {
  constexpr std::size_t shortest = 3;
  const std::size_t first = reader.next();
  const std::size_t second = reader.next();
  if (first < 128) return {first, shortest + second};
  if (second < 128) return {first + 128 * (second / 32), shortest + second % 32};
  return {first + 128 * (second - 128), shortest + reader.next()};
}

}  // namespace

std::string decompress_standard(std::string_view data, std::size_t size) {
  decltype(&decompress_zlib) decompress = nullptr;
  if (data.starts_with('\x78')) decompress = decompress_zlib;
  if (data.starts_with("BZh")) decompress = decompress_bzip2;
  if (data.starts_with("\x28\xB5\x2F\xFD")) decompress = decompress_zstd;
  if (decompress == nullptr || size == 0) return {};
  std::string out(size, '\0');
  out.resize(decompress(data, out));
  return out;
}

std::string decompress_lzss(std::string_view data, std::size_t size) {
  ByteReader reader(data);
  std::string out;
  // One byte of flags leads eight items, and says of each whether it is a literal.
  for (std::size_t item = 0, flags = 0; out.size() < size && !reader.at_end(); ++item, flags /= 2) {
    if (item % 8 == 0) flags = reader.next();
    if (flags % 2 == 1) {
      out += static_cast<char>(reader.next());
      continue;
    }
    const auto [gap, length] = read_match(reader);
    if (gap + length > out.size()) break;
    out.append(out, out.size() - gap - length, length);
  }
  return out;
}

}  // namespace dllscope::pe
