#pragma once

// A `str` is kept as UTF-8, but Python counts its letters. The letters of `bytes` are its bytes.

#include <cstddef>
#include <string_view>

#include "analyzer/python/runtime/value.hpp"

namespace dllscope::python {

std::size_t letter_count(std::string_view text, Kind kind);

/// The byte at which a letter starts, or the size of the text if it has no such letter.
std::size_t letter_offset(std::string_view text, Kind kind, std::size_t letter);

}  // namespace dllscope::python
