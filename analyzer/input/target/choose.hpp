#pragma once

#include <span>

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// The one target for `parts`, which must have common ground. Where they leave a choice, `supporting` narrows it, and
/// then the oldest Python is taken that they all allow, but none before 3.9.
Target choose_target(std::span<const Part* const> parts, std::span<const Part> supporting);

}  // namespace dllscope::input
