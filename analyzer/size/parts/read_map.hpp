#pragma once

#include <optional>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/size/parts/contribution.hpp"

namespace dllscope::size {

/// Reads a linker map of MSVC, lld or GNU ld. A `library` is the archive's path, or empty. Nothing if the map is of
/// another build than the binary with that time stamp. Throws ReadError.
std::optional<Contributions> read_map(input::ByteSource& source, const Binary& binary, std::uint32_t time_stamp);

}  // namespace dllscope::size
