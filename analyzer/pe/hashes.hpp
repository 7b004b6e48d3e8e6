#pragma once

#include <array>
#include <cstdint>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/model/binary.hpp"

// Both functions throw ReadError.
namespace dllscope::pe {

using Hash = std::array<std::uint64_t, 2>;

/// Of a range of the file.
Hash hash_bytes(input::ByteSource& source, Extent range);

/// Of the executable sections, without their padding.
Hash hash_code(input::ByteSource& source, const Binary& binary);

}  // namespace dllscope::pe
