#pragma once

#include <cstdint>
#include <string_view>

#include <fmt/format.h>

#include "analyzer/base/errors.hpp"
#include "analyzer/base/units.hpp"

namespace dllscope::pe {

// A binary past one of these is refused, with a message that names the limit.
/// LIEF reads no more.
inline constexpr std::uint32_t most_sections = 1000;
inline constexpr std::uint32_t most_imported_dlls = 4096;
/// From one DLL, which cannot number more exports.
inline constexpr std::uint32_t most_symbols_from_one_dll = 65535;
inline constexpr std::uint32_t most_imported_symbols = 500'000;
inline constexpr std::uint32_t most_exports = 1'000'000;
inline constexpr std::uint32_t most_debug_entries = 64;
/// Of the import tables, and again of the export table.
inline constexpr std::uint64_t most_name_bytes = 64 * mib;
/// Reports repeat it for each symbol that is missing.
inline constexpr std::uint32_t longest_imported_name = 1024;
/// The loader parses it again for each symbol that leads to it.
inline constexpr std::uint32_t longest_forwarder = 64 * kib;

// Of all binaries in one environment.
inline constexpr std::uint64_t most_table_bytes = 384 * mib;
inline constexpr std::uint64_t most_imported_dlls_in_all = 250'000;

inline ReadError past_limit(std::uint64_t limit, std::string_view things) {
  return ReadError(fmt::format("it has more than {} {}, which is the limit", format_count(limit), things));
}

}  // namespace dllscope::pe
