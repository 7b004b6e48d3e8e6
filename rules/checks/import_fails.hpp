#pragma once

#include "rules/rule.hpp"

namespace dllscope::rules {

extern const Rule import_fails;

/// A finding for each import that raises, unless one of `others` tells why. That one is marked as the explanation.
Findings unexplained_failures(const Evidence& evidence, Findings& others);

}  // namespace dllscope::rules
