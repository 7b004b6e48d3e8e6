#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Cython's ways to store a module's strings. The end of the data is not known, so both functions stop at `size` bytes,
// at the end of the stream or at the first fault, and return what they have by then.
namespace dllscope::pe {

/// zlib, bzip2 or Zstandard, told apart by their first bytes.
std::string decompress_standard(std::string_view data, std::size_t size);

/// Cython's own LZSS, which has no header.
std::string decompress_lzss(std::string_view data, std::size_t size);

}  // namespace dllscope::pe
