#pragma once

#include <cstdint>

#include "analyzer/pe/code/decoder.hpp"
#include "analyzer/pe/image.hpp"

namespace dllscope::pe {

/// The bounds of a function that has no row in the exception table: one that calls nothing, or any on x86. Throws
/// ReadError.
Extent measure_function(const Image& image, Decoder& decoder, std::uint32_t start);

}  // namespace dllscope::pe
