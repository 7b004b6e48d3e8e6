#pragma once

#include <span>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Installs `parts` one over the other, and then `supporting` into the places that are still free. A supporting
/// distribution gives way entirely to an earlier one of its name.
Part merge_parts(std::span<const Part* const> parts, std::span<const Part* const> supporting);

}  // namespace dllscope::input
