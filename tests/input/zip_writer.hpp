#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dllscope::testing {

struct MemberSpec {
  std::string name;
  std::string contents;
  /// Only 8 compresses.
  std::uint16_t method = 8;
  std::uint16_t flags = 0;
  // What the directory claims, in place of the truth.
  std::optional<std::uint64_t> size;
  std::optional<std::uint64_t> offset;
  std::optional<std::uint32_t> crc32;
};

struct ZipOptions {
  bool zip64 = false;
  std::string comment;
};

/// The bytes of the archive. Local headers have an extra field that the directory lacks, as in real wheels.
std::string build_zip(const std::vector<MemberSpec>& members, const ZipOptions& options = {});

}  // namespace dllscope::testing
