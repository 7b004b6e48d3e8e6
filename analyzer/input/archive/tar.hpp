#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/platform/temporary.hpp"

namespace dllscope::input {

/// A file of a tar archive. Its bytes lie in a temporary file.
struct TarMember {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::shared_ptr<platform::TemporaryFile> spool;
};

/// Unpacks a tar archive that is compressed with bzip2, zstd or not at all. A link counts as a copy of the file that it
/// leads to within the archive, and is else left out, as folders and devices are. Throws ReadError for damage and for
/// an archive past the limits.
std::vector<TarMember> unpack_tar(ByteSource& archive, std::uint64_t most_bytes);

std::unique_ptr<ByteSource> open_tar_member(const TarMember& member);

}  // namespace dllscope::input
