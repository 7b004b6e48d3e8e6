#pragma once

#include "analyzer/input/tree/part.hpp"

namespace dllscope::input {

/// Puts the source from `lender` beside each module and script that `part` holds only as bytecode, and gives the files
/// that have no owner the one that they have there. Sources are matched by name alone. Adds a note that counts them.
void borrow_sources(Part& part, const Part& lender);

}  // namespace dllscope::input
