#pragma once

#include <cstdint>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::pe {

/// The header that every Windows binary starts with, and the offsets of two of its fields.
namespace dos_header {
inline constexpr std::size_t size = 64;
/// Where a DOS program's relocations lie.
inline constexpr std::size_t e_lfarlc = 0x18;
/// Where the header of a later format lies.
inline constexpr std::size_t e_lfanew = 0x3C;
}  // namespace dos_header

enum class Expectation : std::uint8_t { no_binary, unknown, binary };

/// What the file's name and size promise.
Expectation expectation_of(const File& file, InputKind input);

/// Whether the file is a Windows binary, sound or not. Throws a ReadError that says what it is instead if its name
/// promises one, unless it is a binary of another system.
bool is_windows_binary(input::ByteSource& source, Expectation expectation);

}  // namespace dllscope::pe
