#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/input/byte_source.hpp"

namespace dllscope::input {

/// Where a member lies in its archive, and how it is packed.
struct ZipMember {
  std::uint64_t size = 0;
  std::uint64_t compressed_size = 0;
  std::uint64_t header_offset = 0;
  /// Where the next member, or the directory, starts. Its data must end before.
  std::uint64_t end_offset = 0;
  std::uint32_t crc32 = 0;
  std::uint16_t method = 0;
  bool encrypted = false;
  /// It needs a feature of zip that Python's zipfile lacks.
  bool exotic = false;
  /// A stream of zlib in another kind of archive: its data starts at `header_offset`, and `crc32` is an Adler-32.
  bool is_zlib = false;

  [[nodiscard]] bool is_stored() const { return method == 0; }
  /// Why it cannot be read, or nothing.
  [[nodiscard]] std::string obstacle() const;
};

struct ZipEntry {
  std::string name;
  ZipMember member;
};

/// The archive's entries, in the order of its directory. Throws ReadError if it is damaged or a zip bomb.
std::vector<ZipEntry> read_zip_directory(ByteSource& archive);

/// A member is named twice: in the directory, and before its data. This gives the second. Throws ReadError.
std::string name_in_header(ByteSource& archive, const ZipMember& member);

/// The unpacked bytes of a member, to be read in any order. Throws ReadError.
std::unique_ptr<ByteSource> open_zip_member(std::unique_ptr<ByteSource> archive, const ZipMember& member);

}  // namespace dllscope::input
