#pragma once

#include <cstddef>
#include <cstdint>

#include "analyzer/base/units.hpp"

namespace dllscope::size::limits {

// A PDB or a map past one of these is refused, with a message that names it.
inline constexpr std::uint64_t pdb_file = 16 * gib;
/// The stream of a PDB that lists its modules and contributions.
inline constexpr std::uint64_t pdb_stream = 512 * mib;
inline constexpr std::uint64_t map_bytes = 1 * gib;
inline constexpr std::size_t map_line = 64 * kib;
inline constexpr std::size_t contributors = 1'000'000;
/// Longer names of objects and libraries are cut.
inline constexpr std::size_t name_length = 256;

// An estimate leaves what lies past one of these unknown.
inline constexpr std::uint64_t data_bytes = 128 * mib;
inline constexpr std::size_t references = 16'000'000;
inline constexpr std::size_t labels = 4096;

}  // namespace dllscope::size::limits
