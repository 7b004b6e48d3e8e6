#pragma once

#include <cstddef>
#include <cstdint>

#include "analyzer/base/units.hpp"

// A walk of start-up code that meets one of these ends, with what it has found so far.
namespace dllscope::pe {

inline constexpr std::size_t most_walked_functions = 50'000;
inline constexpr std::size_t most_walked_binaries = 8;
inline constexpr std::uint64_t most_walked_bytes = 32 * mib;
inline constexpr std::uint64_t longest_function = 8 * mib;
inline constexpr std::uint64_t longest_trace = 1 * mib;
/// Decoded in one binary. On x64 that is only the code before an import, and elsewhere all that the walk reaches.
inline constexpr std::size_t most_x64_instructions = 500'000;
inline constexpr std::size_t most_other_instructions = 2'000'000;

}  // namespace dllscope::pe
