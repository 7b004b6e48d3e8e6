#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyzer/pe/code/trace.hpp"

// Cython compiles `import a.b` to a call whose argument is a global variable. One loop fills all such variables at
// start-up, from a table whose layout depends on Cython's version:
//
//     0.29   records of (&variable, text, size, ...) in the data
//     3.0    the same records, which the code builds on the stack
//     3.1    records of (text, size, ...), in the order of an array of variables
//     3.2    all texts in one blob, mostly compressed, and a list of their lengths, in the order of such an array
//
// Each function reads one layout, and gives nothing or nonsense if the table has another. All throw ReadError.
namespace dllscope::pe {

/// The text that each global variable is given, by the variable's address. Only texts that an import could use.
using StringVariables = std::unordered_map<std::uint32_t, std::string>;

/// Tells a string table from nonsense.
bool is_string_table(const StringVariables& strings);

enum class DataKind : std::uint8_t { writable, read_only };

/// 0.29.
StringVariables read_static_records(const Image& image, DataKind data);

/// 3.0.
StringVariables read_stack_records(const Image& image, const Trace& trace);

/// 3.1. `store` is the first turn of the loop.
StringVariables read_ordered_records(const Image& image, const Trace& trace, Trace::Store store);

/// 3.2. The list lies in the image or on the stack. It has no known end, so this may take in what follows it.
std::vector<std::uint32_t> read_lengths(const Image& image, const Trace& trace, Traced first);

/// 3.2. Empty unless the data at `start` is the blob.
StringVariables unpack_blob(const Image& image, std::uint32_t start, std::span<const std::uint32_t> lengths,
                            std::uint64_t first_variable);

}  // namespace dllscope::pe
