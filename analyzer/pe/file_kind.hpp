#pragma once

#include <cstdint>

#include "analyzer/input/byte_source.hpp"
#include "analyzer/model/inventory.hpp"

namespace dllscope::pe {

enum class Expectation : std::uint8_t { no_binary, unknown, binary };

/// What the file's name and size promise.
Expectation expectation_of(const File& file, InputKind input);

/// Whether the file is a Windows binary, sound or not. Throws a ReadError that says what it is instead if its name
/// promises one, unless it is a binary of another system.
bool is_windows_binary(input::ByteSource& source, Expectation expectation);

}  // namespace dllscope::pe
