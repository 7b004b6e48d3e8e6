#pragma once

#include "analyzer/pe/code/code.hpp"

namespace dllscope::pe {

/// Finds what an x64 function refers to without decoding it. Throws ReadError.
Outline scan_x64_function(Code& code, Extent bounds);

}  // namespace dllscope::pe
